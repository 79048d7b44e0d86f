#pragma once

#include "core/policy/eval/flows.h"
#include "core/policy/presets/badged_tool.h"
#include "core/risk/exposure.h"

namespace toolsluice::policy {

/// risk::dataFlowsOf(), except that a client's own tool goes by what is known of it and not by its words.
risk::DataFlows dataFlowsOfTool(const Tool& tool, risk::Category badge);

/// What a tool's definition and badge say of its calls, for flows. Cheap to copy.
class ToolConduct {
public:
    /// `tool` may have only a name.
    ToolConduct(const Tool& tool, risk::Category badge, const ToolReader& reader);

    /// Some tools change access or destroy only with certain arguments.
    Conduct ofCall(const Json& arguments) const;

private:
    Conduct m_always;
    Traits m_traits;
};

} // namespace toolsluice::policy

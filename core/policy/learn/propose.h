#pragma once

#include "core/policy/eval/call_line.h"

namespace toolsluice::policy {

struct Proposal {
    Policy policy;
    /// A sentence for each thing that had to be left open. They quote untrusted text.
    QStringList notes;
};

/// The narrowest policy that allows `calls`, oldest first: their tools, folders, commands, kinds of SQL,
/// hosts and repositories, and twice their busiest minute. The tools in `askingTools` ask each time.
/// It keeps every denial and limit of `current`, and learns nothing from a call that one of them stops. So it
/// can be looser only where `current` asks, or lists no such tool.
Proposal propose(const Policy& current, const std::vector<CallLine>& calls,
                 const QSet<QString>& askingTools = {});

/// The same for a client's own tools, on which all its work depends: only the guardrails change, and what no
/// call did asks. The default and each tool's rules and limits stay.
Proposal proposeForBuiltInTools(const Policy& current, const std::vector<CallLine>& calls);

} // namespace toolsluice::policy

#pragma once

#include "core/policy/model/policy.h"
#include "core/tool/argument_schema.h"
#include "gui/rules/words.h"

namespace toolsluice::gui {

/// Picks an argument from a tool's schema, or takes a typed path.
class ArgumentPicker : public SentencePart {
    Q_OBJECT

public:
    enum class Offer { Everything, SingleNumbers };

    ArgumentPicker(const ArgumentSchema& schema, Offer offer, policy::ArgumentPath path);

    /// While a path is being typed it may not be a valid one.
    const policy::ArgumentPath& path() const { return m_path; }

    /// Says "each item" in a requirement, and "any item" in the other kinds of rule.
    void updateWording(policy::RuleKind kind);

    static std::vector<policy::ArgumentPath> offeredPaths(const ArgumentSchema& schema, Offer offer);

private:
    void pick(int index);
    void takeTypedPath(const QString& text);

    policy::ArgumentPath m_path;
    std::vector<policy::ArgumentPath> m_offered;
    WordPicker* m_list;
    WordField* m_typed;
};

} // namespace toolsluice::gui

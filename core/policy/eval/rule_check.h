#pragma once

#include "core/policy/eval/arguments.h"

namespace toolsluice::policy {

/// The result of a condition or a rule for one call.
struct Finding {
    Outcome outcome;
    /// A JSON Pointer to the value that decided.
    QString argument;
    /// The condition that decided; null for a rule with none.
    const Condition* condition = nullptr;
};

/// A rule made ready to judge calls. It refers to `rule`, which must outlive it.
class RuleCheck {
public:
    RuleCheck(RuleKind kind, const Rule& rule);

    const Rule& rule() const { return *m_rule; }

    /// Returns nothing if the rule lets the call pass.
    std::optional<Finding> violation(const Arguments& arguments, const PathResolver& resolve) const;

private:
    Finding judgeCondition(std::size_t index, const Arguments& arguments, const PathResolver& resolve) const;
    int rank(Truth truth) const;

    bool m_isRequirement;
    const Rule* m_rule;
    std::vector<Result<Predicate>> m_predicates;
};

} // namespace toolsluice::policy

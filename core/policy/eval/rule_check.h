#pragma once

#include "core/policy/eval/arguments.h"
#include "core/policy/model/edit.h"

// Checks a call's arguments against one rule, and against its limits.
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
    std::optional<Finding> violation(const Arguments& arguments,
                                     const effects::Environment& environment) const;

private:
    Finding judgeCondition(std::size_t index, const Arguments& arguments,
                           const effects::Environment& environment) const;
    int rank(Truth truth) const;

    bool m_isRequirement;
    const Rule* m_rule;
    std::vector<Result<Predicate>> m_predicates;
};

struct AddressedLimit {
    const Limit* limit = nullptr;
    CheckAddress address;
};

/// Allows with the charges to make, denies at the first limit that has no room, or is unknown.
Decision checkLimits(const std::vector<AddressedLimit>& limits, const Arguments& arguments,
                     const EvaluationContext& context);

} // namespace toolsluice::policy

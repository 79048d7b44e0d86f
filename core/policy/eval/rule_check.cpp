#include "core/policy/eval/rule_check.h"

namespace toolsluice::policy {

RuleCheck::RuleCheck(RuleKind kind, const Rule& rule) : m_isRequirement(isRequirement(kind)), m_rule(&rule) {
    m_predicates.reserve(rule.conditions.size());
    for (const Condition& condition : rule.conditions) {
        m_predicates.push_back(Predicate::compile(condition));
    }
}

/// Orders false, unclear and true. Unknown goes between the results that pass this kind of rule and those
/// that do not.
int RuleCheck::rank(Truth truth) const {
    switch (truth) {
    case Truth::False:
        return 0;
    case Truth::Unclear:
        return 2;
    case Truth::Unknown:
        return m_isRequirement ? 3 : 1;
    case Truth::True:
        break;
    }
    return 4;
}

Finding RuleCheck::judgeCondition(std::size_t index, const Arguments& arguments,
                                  const PathResolver& resolve) const {
    const Condition& condition = m_rule->conditions[index];
    const Result<Predicate>& predicate = m_predicates[index];
    if (!predicate) {
        return {unclear("cannot be checked, because the rule is not valid"), {}, &condition};
    }
    Finding finding{clearly(m_isRequirement), {}, &condition};
    arguments.visit(condition.path, [&](const PathMatch& match) {
        Outcome outcome = match.problem.value_or(Outcome{Truth::Unknown, {}});
        // Redaction hides what a value is, not that it is there.
        if (!match.problem &&
            (!match.isRedacted || specOf(condition.op).argument == ArgumentKind::Presence)) {
            outcome = predicate->test(match.value, resolve);
        }
        const int change = rank(outcome.truth) - rank(finding.outcome.truth);
        if (m_isRequirement ? change < 0 : change > 0) {
            finding.outcome = std::move(outcome);
            finding.argument = QString::fromUtf8(match.pointer.data(), std::ssize(match.pointer));
        }
    });
    return finding;
}

std::optional<Finding> RuleCheck::violation(const Arguments& arguments, const PathResolver& resolve) const {
    Finding worst{clearly(true), {}, nullptr};
    for (std::size_t i = 0; i < m_predicates.size() && worst.outcome.truth != Truth::False; ++i) {
        Finding finding = judgeCondition(i, arguments, resolve);
        if (i == 0 || rank(finding.outcome.truth) < rank(worst.outcome.truth)) {
            worst = std::move(finding);
        }
    }
    if (worst.outcome.truth == (m_isRequirement ? Truth::True : Truth::False)) {
        return std::nullopt;
    }
    return worst;
}

} // namespace toolsluice::policy

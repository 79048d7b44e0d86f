#pragma once

#include "core/policy/eval/evaluate.h"

namespace toolsluice::policy {

struct Expectation {
    Verdict verdict = Verdict::Allow;
    /// Empty to expect no rule; nothing to accept any.
    std::optional<QString> rule;

    bool isMetBy(const Decision& decision) const {
        return decision.verdict == verdict && decision.rule == rule.value_or(decision.rule);
    }
};

/// One line of the input of `toolsluice check`.
struct CallLine {
    QString tool;
    std::optional<SharedJson> arguments;
    std::optional<Instant> at;
    Caller caller;
    QStringList redacted;
    std::optional<Expectation> expectation;

    const Json* argumentsOrNull() const { return arguments ? &**arguments : nullptr; }
};

/// Nothing for a line that is blank or has no tool.
Result<std::optional<CallLine>> readCallLine(QStringView text);

/// Judges calls one after another, with totals in memory and a clock that never runs backwards.
class DryRun {
public:
    explicit DryRun(Policy policy) : m_policy(std::move(policy)) {}

    Decision judge(const CallLine& call);

private:
    CompiledPolicy m_policy;
    MemoryTotals m_totals;
    Instant m_now;
};

} // namespace toolsluice::policy

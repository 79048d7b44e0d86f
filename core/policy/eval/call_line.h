#pragma once

#include "core/policy/eval/layers.h"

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
    /// The folder in which the client started, which is the project and a base of relative paths; or empty.
    QString cwd;
    /// Where a logged call was made. If set, it stands in for `cwd` and for the judge's environment.
    std::shared_ptr<const effects::Environment> environment;
    /// It is no tool call, and `arguments` are the parameters of the request.
    bool isResourceRead = false;

    const Json* argumentsOrNull() const { return arguments ? &**arguments : nullptr; }
};

/// Nothing for a line that is blank or has no tool.
Result<std::optional<CallLine>> readCallLine(QStringView text);

/// Where the call was made, in `around` unless the line knows better.
effects::Environment environmentOf(const CallLine& call, const effects::Environment& around = {});
effects::Effects effectsOf(const CallLine& call, const effects::ToolRoles& roles);
/// Charges nothing. The caller and the redacted values are the line's, whatever `context` says.
Decision evaluate(const Layers& layers, const CallLine& call, EvaluationContext context);

/// Judges calls one after another, with totals in memory and a clock that never runs backwards.
class DryRun {
public:
    explicit DryRun(Policy policy, effects::Environment environment = {})
        : DryRun(Layers(CompiledPolicy(std::move(policy))), std::move(environment)) {}
    DryRun(Layers layers, effects::Environment environment)
        : m_layers(std::move(layers)), m_environment(std::move(environment)) {}

    Decision judge(const CallLine& call);

private:
    Layers m_layers;
    effects::Environment m_environment;
    MemoryTotals m_totals;
    Instant m_now;
};

} // namespace toolsluice::policy

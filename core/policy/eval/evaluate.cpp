#include "core/policy/eval/evaluate.h"

#include "core/policy/eval/rule_check.h"
#include "core/policy/explain/messages.h"

#include <unordered_map>

namespace toolsluice::policy {

struct CompiledChecks {
    /// Nothing for `all_tools`.
    std::optional<QString> tool;
    std::array<std::vector<RuleCheck>, ruleKinds.size()> rulesByKind;
    std::vector<AddressedLimit> limits;
};

namespace {

CompiledChecks compileChecks(const std::optional<QString>& tool, const RuleSet& checks) {
    CompiledChecks compiled{.tool = tool};
    for (const RuleKind kind : ruleKinds) {
        for (const Rule& rule : checks.rules(kind)) {
            compiled.rulesByKind.at(static_cast<std::size_t>(kind)).emplace_back(kind, rule);
        }
    }
    for (const Limit& limit : checks.limits) {
        compiled.limits.push_back({&limit, {tool, std::nullopt, compiled.limits.size()}});
    }
    return compiled;
}

/// Evaluates the rules and limits for one call of a tool that is neither hidden nor denied by default.
class Evaluation {
public:
    Evaluation(std::vector<const CompiledChecks*> checks, const Json* arguments,
               const EvaluationContext& context)
        : m_checks(std::move(checks)), m_arguments(arguments, context.redacted), m_context(context) {}

    Decision decide() {
        if (auto denial = firstViolation({RuleKind::Require, RuleKind::DenyIf})) {
            return *denial;
        }
        Decision limits = judgeLimits();
        if (limits.verdict == Verdict::Deny) {
            return limits;
        }
        // A redacted value leaves the decision open, unless another check settles it the same way.
        if (m_undecided || limits.verdict == Verdict::Unknown) {
            return m_undecided.value_or(limits);
        }
        if (!m_context.isApproved) {
            if (auto hold = firstViolation({RuleKind::AskUnless, RuleKind::AskIf})) {
                return *hold;
            }
        }
        return m_undecided.value_or(limits);
    }

private:
    std::optional<Decision> firstViolation(std::initializer_list<RuleKind> kinds) {
        for (const RuleKind kind : kinds) {
            for (const CompiledChecks* checks : m_checks) {
                if (auto decision = firstViolation(kind, *checks)) {
                    return decision;
                }
            }
        }
        return std::nullopt;
    }

    std::optional<Decision> firstViolation(RuleKind kind, const CompiledChecks& checks) {
        const std::vector<RuleCheck>& rules = checks.rulesByKind.at(static_cast<std::size_t>(kind));
        for (std::size_t i = 0; i < rules.size(); ++i) {
            const std::optional<Finding> finding = rules[i].violation(m_arguments, m_context.resolvePath);
            if (!finding) {
                continue;
            }
            const QString pointer = pointerTo({checks.tool, kind, i});
            if (asksPerson(kind) && m_context.approvedRules.contains(pointer)) {
                continue;
            }
            const Rule& rule = rules[i].rule();
            if (finding->outcome.truth != Truth::Unknown) {
                return Decision{asksPerson(kind) ? Verdict::Ask : Verdict::Deny, pointer,
                                rule.onDeny ? *rule.onDeny : ruleMessage(kind, rule, *finding),
                                finding->argument};
            }
            if (!m_undecided) {
                m_undecided = {Verdict::Unknown, pointer, redactedMessage(finding->argument),
                               finding->argument};
            }
        }
        return std::nullopt;
    }

    Decision judgeLimits() const {
        if (!m_context.totals) {
            return {.verdict = Verdict::Allow};
        }
        std::vector<AddressedLimit> limits;
        for (const CompiledChecks* checks : m_checks) {
            limits.insert(limits.end(), checks->limits.begin(), checks->limits.end());
        }
        return checkLimits(limits, m_arguments, m_context);
    }

    std::vector<const CompiledChecks*> m_checks;
    Arguments m_arguments;
    const EvaluationContext& m_context;
    std::optional<Decision> m_undecided;
};

} // namespace

struct CompiledPolicy::Parts {
    /// The compiled checks point into it.
    Policy policy;
    QSet<QString> hidden;
    CompiledChecks allTools;
    std::unordered_map<QString, CompiledChecks> tools;
};

QString nameOf(Verdict verdict) {
    constexpr std::array names{"allow", "deny", "ask", "unknown"};
    return names.at(static_cast<std::size_t>(verdict));
}

CompiledPolicy::CompiledPolicy(Policy policy) {
    auto parts = std::make_shared<Parts>();
    parts->policy = std::move(policy);
    parts->hidden = {parts->policy.hide.cbegin(), parts->policy.hide.cend()};
    parts->allTools = compileChecks(std::nullopt, parts->policy.allTools);
    for (const ToolEntry& entry : parts->policy.tools) {
        parts->tools.emplace(entry.name, compileChecks(entry.name, entry.checks));
    }
    m_parts = std::move(parts);
}

const Policy& CompiledPolicy::policy() const {
    return m_parts->policy;
}

bool CompiledPolicy::isHidden(const QString& tool) const {
    return m_parts->hidden.contains(tool) || m_parts->hidden.contains("*");
}

bool CompiledPolicy::hidesAnyTool() const {
    return !m_parts->hidden.isEmpty();
}

bool CompiledPolicy::allowsResources() const {
    return policy().resources == Permission::Allow;
}

bool CompiledPolicy::allowsPrompts() const {
    return policy().prompts == Permission::Allow;
}

Decision CompiledPolicy::evaluate(const QString& tool, const Json* arguments,
                                  const EvaluationContext& context) const {
    if (isHidden(tool)) {
        return {Verdict::Deny, "/hide", hiddenMessage(tool)};
    }
    std::vector<const CompiledChecks*> checks;
    if (const auto entry = m_parts->tools.find(tool); entry != m_parts->tools.end()) {
        checks.push_back(&entry->second);
    } else if (policy().unlisted == Permission::Deny) {
        return {Verdict::Deny, "/default", unlistedMessage(tool)};
    }
    checks.push_back(&m_parts->allTools);
    return Evaluation(std::move(checks), arguments, context).decide();
}

} // namespace toolsluice::policy

#include "core/policy/learn/amend.h"

#include "core/json/json.h"
#include "core/policy/eval/rule_check.h"
#include "core/policy/explain/describe.h"
#include "core/policy/format/reader.h"
#include "core/policy/format/writer.h"
#include "core/policy/learn/similar_calls.h"
#include "core/policy/model/edit.h"
#include "core/policy/operators/operator.h"

#include <algorithm>

namespace toolsluice::policy {

namespace {

using Loosened = Result<std::optional<Rule>>;

Outcome outcomeFor(const Condition& condition, const Json& value, const effects::Environment& environment) {
    const Result<Predicate> predicate = Predicate::compile(condition);
    return predicate ? predicate->test(&value, environment) : unclear("cannot be checked");
}

tl::unexpected<Error> tooWide(const Condition& condition, const QString& advice) {
    const QString demand =
        advice.isEmpty() ? describeDemand(condition) : describe(condition.path) + ' ' + advice;
    return failure(QString("The rule cannot make room for just this call: %1.").arg(demand));
}

Loosened loosenedRequirement(Rule rule, std::size_t cause, const CallLine& call,
                             const effects::Environment& environment) {
    Condition& condition = rule.conditions.at(cause);
    const Result<Json> values = valuesAt(call, condition.path);
    if (!values) {
        return failure(values.error());
    }
    const auto refusesOnly = specOf(condition.op).refusesOnly;
    if (refusesOnly && refusesOnly(*condition.value, *values)) {
        rule.conditions.erase(rule.conditions.begin() + static_cast<std::ptrdiff_t>(cause));
        return rule.conditions.empty() ? std::nullopt : std::optional(rule);
    }
    const Condition original = condition;
    for (const Json& value : *values) {
        const Outcome outcome = outcomeFor(condition, value, environment);
        if (outcome.truth == Truth::True) {
            continue;
        }
        const auto widen = specOf(condition.op).widen;
        const std::optional<Condition> wider = widen ? widen(condition, value) : std::nullopt;
        if (!wider || outcomeFor(*wider, value, environment).truth != Truth::True) {
            return tooWide(original, outcome.advice);
        }
        condition = *wider;
    }
    if (condition == original) {
        return tooWide(original, {});
    }
    return rule;
}

/// The exception goes into the condition with the lowest rank. One that matches a single value has no rank.
std::optional<int> exceptionRank(const Condition& condition) {
    if (const auto samples = samplesOf(condition);
        samples && samples->isComplete && samples->values.size() == 1) {
        return std::nullopt;
    }
    const OperatorSpec& spec = specOf(condition.op);
    if (spec.listing == Listing::Exceptions) {
        return 0;
    }
    return spec.narrow ? 1 : 2;
}

/// Changes the condition itself where its operator allows, and else adds "and it is not this value".
Rule withException(Rule rule, std::size_t index, const Json& values,
                   const effects::Environment& environment) {
    Condition changed = rule.conditions.at(index);
    for (const Json& value : values) {
        if (outcomeFor(changed, value, environment).truth == Truth::False) {
            continue;
        }
        const auto narrow = specOf(changed.op).narrow;
        const std::optional<Condition> narrower = narrow ? narrow(changed, value) : std::nullopt;
        if (!narrower || outcomeFor(*narrower, value, environment).truth != Truth::False) {
            rule.conditions.push_back({changed.path, Operator::NotIn, SharedJson(values)});
            return rule;
        }
        changed = *narrower;
    }
    rule.conditions.at(index) = changed;
    return rule;
}

Loosened loosenedBlockingRule(const Rule& rule, const CallLine& call,
                              const effects::Environment& environment) {
    std::optional<std::pair<int, std::size_t>> best;
    for (std::size_t i = 0; i < rule.conditions.size(); ++i) {
        const Condition& condition = rule.conditions[i];
        const Result<Json> values = valuesAt(call, condition.path);
        if (!values) {
            return failure(values.error());
        }
        std::optional<int> rank = exceptionRank(condition);
        const auto isUnclear = [&](const Json& value) {
            return outcomeFor(condition, value, environment).truth == Truth::Unclear;
        };
        // A value of the wrong type is not the single case that the condition names.
        if (!rank && std::any_of(values->begin(), values->end(), isUnclear)) {
            rank = 2;
        }
        if (rank && (!best || *rank < best->first)) {
            best = {*rank, i};
        }
    }
    if (!best) {
        return std::optional<Rule>();
    }
    return valuesAt(call, rule.conditions[best->second].path).map([&](const Json& values) {
        return std::optional(withException(rule, best->second, values, environment));
    });
}

/// Changes `rule`, which blocks `call`, as little as possible towards letting it pass. `cause` is the index
/// of the condition that decided. Returns nothing if the whole rule has to go. Fails if only a far wider rule
/// would do.
Loosened loosened(RuleKind kind, const Rule& rule, std::size_t cause, const CallLine& call,
                  const effects::Environment& environment) {
    return isRequirement(kind) ? loosenedRequirement(rule, cause, call, environment)
                               : loosenedBlockingRule(rule, call, environment);
}

constexpr int maxAmendingSteps = 200;

void addRuleOnce(std::vector<Rule>& rules, const Rule& rule) {
    if (std::ranges::find(rules, rule.conditions, &Rule::conditions) == rules.end()) {
        rules.push_back(rule);
    }
}

/// Edits the rule that decides the call, and repeats until the call gets the wanted verdict.
class Amender {
public:
    Amender(Policy policy, const CallLine& call, const AmendRequest& request)
        : m_policy(std::move(policy)), m_call(call), m_request(request) {}

    Result<Policy> run() {
        return makeEdits().and_then([&]() -> Result<Policy> {
            const ReadResult written = readPolicy(writePolicy(m_policy));
            if (!written || judge(written->policy).verdict != m_request.wanted) {
                return failure("No edit was found that gives this call that result.");
            }
            return m_policy;
        });
    }

private:
    Result<> makeEdits() {
        if (m_request.wanted == Verdict::Deny) {
            return addBlockingRule(RuleKind::DenyIf);
        }
        const std::optional<Limit> full = fullLimit();
        Result<> edited = relaxUntilAllowed();
        // A limit that was too low for this one call has just been raised.
        if (edited && full && full == fullLimit()) {
            m_totals.charge({{totalKey(*full, m_call.caller), Amount::ofMaximum(full->max)}}, {});
            edited = relaxUntilAllowed();
        }
        return edited && m_request.wanted == Verdict::Ask ? addBlockingRule(RuleKind::AskIf) : edited;
    }

    std::optional<Limit> fullLimit() const {
        const std::optional<CheckAddress> address = addressOf(m_request.fullLimit);
        const Limit* limit = address ? findLimit(m_policy, *address) : nullptr;
        return limit ? std::optional(*limit) : std::nullopt;
    }

    bool isForWholeTool() const { return m_request.breadth == Breadth::WholeTool; }

    Decision judge(const Policy& policy, bool isApproved = false) const {
        return CompiledPolicy(policy).evaluate(m_call.tool, m_call.argumentsOrNull(),
                                               {.caller = m_call.caller,
                                                .totals = &m_totals,
                                                .environment = m_request.environment,
                                                .isApproved = isApproved,
                                                .redacted = m_call.redacted});
    }

    Result<std::vector<Condition>> conditionsFor(RuleKind kind) const {
        return isForWholeTool() ? std::vector<Condition>() : similarityConditions(m_call, kind);
    }

    Result<> addBlockingRule(RuleKind kind) {
        const Decision decision = judge(m_policy);
        const bool isUnlisted = decision.rule == "/default" || decision.rule == "/hide";
        if (isUnlisted || (decision.verdict == m_request.wanted && !isForWholeTool())) {
            return {};
        }
        return conditionsFor(kind).map([&](std::vector<Condition> conditions) {
            addRuleOnce(editChecks(m_policy, m_call.tool).rules(kind), {std::move(conditions), {}});
        });
    }

    Result<> relaxUntilAllowed() {
        if (isForWholeTool() && m_request.wanted == Verdict::Allow &&
            settingOf(m_policy, m_call.tool).checks) {
            editChecks(m_policy, m_call.tool).rulesByKind = {};
        }
        for (int step = 0; step < maxAmendingSteps; ++step) {
            const Decision decision = judge(m_policy, m_request.wanted == Verdict::Ask);
            if (decision.verdict == Verdict::Allow) {
                break;
            }
            if (Result<> relaxed = relax(decision); !relaxed) {
                return relaxed;
            }
        }
        return {};
    }

    Result<> relax(const Decision& decision) {
        if (decision.verdict == Verdict::Unknown) {
            return failure("A rule judges a value that was masked or cut in the log, so no edit can be "
                           "checked against this call.");
        }
        const std::optional<CheckAddress> address = addressOf(decision.rule);
        if (!address) {
            return admitTool();
        }
        return address->kind ? relaxRule(*address, *address->kind) : raiseLimit(*address);
    }

    Result<> admitTool() {
        setState(m_policy, {m_call.tool}, ToolState::Custom, m_request.knownTools);
        RuleSet& checks = editChecks(m_policy, m_call.tool);
        if (m_request.wanted == Verdict::Ask) {
            addRuleOnce(checks.rules(RuleKind::AskIf), {});
        }
        return requireSimilarCalls(RuleKind::Require, {});
    }

    Result<> requireSimilarCalls(RuleKind kind, const std::optional<QString>& onDeny) {
        return conditionsFor(kind).map([&](std::vector<Condition> conditions) {
            if (!conditions.empty()) {
                addRuleOnce(editChecks(m_policy, m_call.tool).rules(kind), {std::move(conditions), onDeny});
            }
        });
    }

    Result<> relaxRule(const CheckAddress& address, RuleKind kind) {
        const Rule rule = *findRule(m_policy, address);
        const Result<std::optional<Rule>> looser =
            isForWholeTool() && address.tool ? std::optional<Rule>() : loosen(kind, rule);
        if (!looser) {
            return failure(looser.error());
        }
        if (!address.tool && (!*looser || (*looser)->conditions.size() < rule.conditions.size())) {
            return moveToEachTool(kind, address.index);
        }
        std::vector<Rule>& rules = editChecks(m_policy, address.tool).rules(kind);
        if (*looser) {
            rules.at(address.index) = **looser;
        } else {
            rules.erase(rules.begin() + static_cast<std::ptrdiff_t>(address.index));
        }
        // What the old rule denied and the new one does not is asked about.
        if (m_request.wanted == Verdict::Ask && (!isForWholeTool() || !address.tool)) {
            const RuleKind asking = isRequirement(kind) ? RuleKind::AskUnless : RuleKind::AskIf;
            addRuleOnce(editChecks(m_policy, address.tool).rules(asking), {rule.conditions, {}});
        }
        if (!rule.conditions.empty()) {
            return {};
        }
        return requireSimilarCalls(asksPerson(kind) ? RuleKind::AskUnless : RuleKind::Require, rule.onDeny);
    }

    Result<std::optional<Rule>> loosen(RuleKind kind, const Rule& rule) const {
        const std::optional<Finding> finding =
            RuleCheck(kind, rule)
                .violation(Arguments(m_call.argumentsOrNull(), m_call.redacted), m_request.environment);
        const auto cause = finding && finding->condition ? finding->condition - rule.conditions.data() : 0;
        return loosened(kind, rule, static_cast<std::size_t>(cause), m_call, m_request.environment);
    }

    /// Copies a rule for all tools to each tool, so that it can be changed for one of them.
    Result<> moveToEachTool(RuleKind kind, std::size_t index) {
        if (m_policy.unlisted == Permission::Allow) {
            return failure("A rule for all tools stops this call, and cannot be lifted for one tool while "
                           "unlisted tools are allowed.");
        }
        std::vector<Rule>& shared = m_policy.allTools.rules(kind);
        for (ToolEntry& entry : m_policy.tools) {
            addRuleOnce(entry.checks.rules(kind), shared.at(index));
        }
        shared.erase(shared.begin() + static_cast<std::ptrdiff_t>(index));
        return {};
    }

    /// What the call would be charged if every limit had room.
    Decision judgeWithoutLimits() const {
        constexpr double ample = 1e18;
        Policy unlimited = m_policy;
        for (const std::optional<QString>& tool : {std::optional<QString>(), std::optional(m_call.tool)}) {
            for (Limit& limit : editChecks(unlimited, tool).limits) {
                limit.max = ample;
            }
        }
        return judge(unlimited, true);
    }

    Result<> raiseLimit(const CheckAddress& address) {
        if (m_request.wanted == Verdict::Ask) {
            return failure("A limit stops this call, and a limit cannot ask. Allow the call to raise it.");
        }
        const Decision unlimited = judgeWithoutLimits();
        Limit& limit = editChecks(m_policy, address.tool).limits.at(address.index);
        const TotalKey key = totalKey(limit, m_call.caller);
        const auto charge = std::ranges::find(unlimited.charges, key, &Charge::key);
        if (charge == unlimited.charges.end()) {
            return failure("A limit cannot tell what this call costs, so no higher maximum would allow it.");
        }
        limit.max = (m_totals.used(key, {}).value_or(Amount()) + charge->cost).toDouble();
        return {};
    }

    Policy m_policy;
    const CallLine& m_call;
    const AmendRequest& m_request;
    MemoryTotals m_totals;
};

} // namespace

Result<Policy> amend(const Policy& policy, const CallLine& call, const AmendRequest& request) {
    return Amender(policy, call, request).run();
}

} // namespace toolsluice::policy

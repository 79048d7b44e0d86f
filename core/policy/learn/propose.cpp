#include "core/policy/learn/propose.h"

#include "core/json/json.h"
#include "core/policy/eval/rule_check.h"
#include "core/policy/explain/describe.h"
#include "core/policy/learn/propose_guardrails.h"
#include "core/policy/learn/similar_calls.h"

#include <algorithm>

namespace toolsluice::policy {

namespace {

using SeenCalls = std::vector<const CallLine*>;

constexpr std::size_t maxProposedItems = 100;

/// Returns twice the calls of any one client's busiest minute, rounded up to a multiple of 5 and at least 10.
double rateWithHeadroom(const SeenCalls& calls) {
    std::map<QString, std::deque<Instant>> minutes;
    std::size_t peak = 0;
    for (const CallLine* call : calls) {
        std::deque<Instant>& minute = minutes[call->caller.grant];
        minute.push_back(call->at.value_or(Instant()));
        while (minute.front() + std::chrono::minutes(1) <= minute.back()) {
            minute.pop_front();
        }
        peak = std::max(peak, minute.size());
    }
    const std::size_t rate = std::max<std::size_t>(10, (2 * peak + 4) / 5 * 5);
    return static_cast<double>(rate);
}

bool stopsAny(RuleKind kind, const Rule& rule, const SeenCalls& calls) {
    const RuleCheck check(kind, rule);
    return std::ranges::any_of(calls, [&](const CallLine* call) {
        const auto finding =
            check.violation(Arguments(call->argumentsOrNull(), call->redacted), environmentOf(*call));
        return finding && finding->outcome.truth != Truth::Unknown;
    });
}

/// Drops the questions that observe mode lifted for these calls.
void dropQuestionsAbout(const SeenCalls& calls, RuleSet& checks) {
    for (const RuleKind kind : {RuleKind::AskUnless, RuleKind::AskIf}) {
        std::erase_if(checks.rules(kind), [&](const Rule& rule) { return stopsAny(kind, rule, calls); });
    }
}

/// A lower rate that the tool has already stays.
void addRate(RuleSet& checks, const QString& tool, double max) {
    const Limit wanted = rateLimit(tool, {max});
    const auto present = std::ranges::find(checks.limits, wanted.counter, &Limit::counter);
    if (present == checks.limits.end()) {
        checks.limits.push_back(wanted);
    } else if (present->window == wanted.window && !present->incrementFrom && !present->increment) {
        present->max = std::min(present->max, max);
    }
}

/// The calls that no rule, guardrail or hiding of `policy` denies.
std::vector<CallLine> callsNotDenied(Policy policy, std::vector<CallLine> calls) {
    policy.unlisted = Permission::Allow;
    const Layers layers{CompiledPolicy(std::move(policy))};
    std::erase_if(calls, [&](const CallLine& call) {
        return evaluate(layers, call, {.environment = environmentOf(call)}).verdict == Verdict::Deny;
    });
    return calls;
}

std::vector<KeyArgument> targetArgumentsOf(const SeenCalls& calls, const effects::ToolRoles& roles) {
    std::vector<KeyArgument> targets;
    for (const CallLine* call : calls) {
        for (const KeyArgument& argument : keyArgumentsOf(*call, roles)) {
            // The next statement, branch or recipient is seldom one that was seen.
            const bool recurs = argument.meaning != Meaning::Sql && argument.meaning != Meaning::Destination;
            if (isTarget(argument.meaning) && recurs &&
                std::ranges::find(targets, argument.path, &KeyArgument::path) == targets.end()) {
                targets.push_back(argument);
            }
        }
    }
    return targets;
}

/// The error says why the argument has to be left open.
Result<Rule> coveringRule(const KeyArgument& argument, const SeenCalls& calls) {
    Json seen = Json::array();
    QSet<QByteArray> seenTexts;
    for (const CallLine* call : calls) {
        const Result<Json> values = valuesAt(*call, argument.path);
        if (!values) {
            return failure("some of its values were masked, cut or of another shape");
        }
        for (const Json& value : *values) {
            if (const QByteArray text = compactJson(value); !seenTexts.contains(text)) {
                seenTexts.insert(text);
                seen.push_back(value);
            }
        }
    }
    const Rule rule{{coveringCondition(argument, seen, environmentOf(*calls.front()))}, {}};
    if (rule.conditions.front().value->size() > maxProposedItems) {
        return failure("it took too many different values");
    }
    if (stopsAny(RuleKind::Require, rule, calls)) {
        return failure("some calls left it out");
    }
    return rule;
}

RuleSet proposedChecks(const Policy& current, const SeenCalls& calls, const ProposedGuardrails& guardrails,
                       QStringList& notes) {
    const QString& tool = calls.front()->tool;
    const RuleSet* existing = settingOf(current, tool).checks;
    RuleSet checks = existing ? *existing : RuleSet();
    dropQuestionsAbout(calls, checks);
    std::vector<Rule>& required = checks.rules(RuleKind::Require);
    for (const KeyArgument& argument : targetArgumentsOf(calls, current.rolesOf(tool))) {
        if (guardrails.confines(tool, argument)) {
            continue;
        }
        const Result<Rule> rule = coveringRule(argument, calls);
        if (!rule) {
            notes << QString("%1: “%2” is left open, since %3.")
                         .arg(tool, describe(argument.path), rule.error().message);
        } else if (std::ranges::find(required, rule->conditions, &Rule::conditions) == required.end()) {
            required.push_back(*rule);
        }
    }
    addRate(checks, tool, rateWithHeadroom(calls));
    return checks;
}

} // namespace

Proposal propose(const Policy& current, const std::vector<CallLine>& calls,
                 const QSet<QString>& askingTools) {
    SeenCalls all;
    QStringList tools;
    QHash<QString, SeenCalls> byTool;
    const std::vector<CallLine> passing = callsNotDenied(current, calls);
    for (const CallLine& call : passing) {
        // A policy cannot list a tool of that name.
        if (call.tool != "*" && !call.isResourceRead) {
            all.push_back(&call);
            tools << call.tool;
            byTool[call.tool].push_back(&call);
        }
    }
    tools.removeDuplicates();

    const ProposedGuardrails guardrails = proposeGuardrails(current, passing);
    Proposal proposal{current, guardrails.notes};
    Policy& policy = proposal.policy;
    policy.guardrails = guardrails.guardrails;
    policy.unlisted = Permission::Deny;
    dropQuestionsAbout(all, policy.allTools);
    std::erase_if(policy.tools, [&](const ToolEntry& entry) {
        return !byTool.contains(entry.name) && entry.checks.isEmpty();
    });
    for (ToolEntry& entry : policy.tools) {
        if (!byTool.contains(entry.name)) {
            setStateOf(entry.checks, ToolState::Deny);
        }
    }
    for (const QString& tool : tools) {
        RuleSet checks = proposedChecks(current, byTool[tool], guardrails, proposal.notes);
        if (askingTools.contains(tool)) {
            setStateOf(checks, ToolState::Ask);
        }
        editChecks(policy, tool) = std::move(checks);
    }
    return proposal;
}

Proposal proposeForBuiltInTools(const Policy& current, const std::vector<CallLine>& calls) {
    const ProposedGuardrails proposed = proposeGuardrails(current, callsNotDenied(current, calls));
    Proposal proposal{current, proposed.notes};
    proposal.policy.guardrails = proposed.guardrails;
    for (const GuardrailKind kind : guardrailKinds) {
        Answer& otherwise = proposal.policy.guardrails[kind].otherwise;
        otherwise = std::max(std::min(otherwise, Answer::Ask), current.guardrails[kind].otherwise);
    }
    proposal.notes << "A call that you refused at the client's own prompt counts too, since a hook does not "
                      "learn of that.";
    return proposal;
}

} // namespace toolsluice::policy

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

bool stopsAny(const Limit& limit, const SeenCalls& calls) {
    DryRun dryRun({.unlisted = Permission::Allow, .allTools = {.limits = {limit}}});
    return std::ranges::any_of(
        calls, [&](const CallLine* call) { return dryRun.judge(*call).verdict == Verdict::Deny; });
}

RuleSet checksThatPass(RuleSet checks, const SeenCalls& calls) {
    for (const RuleKind kind : ruleKinds) {
        std::erase_if(checks.rules(kind), [&](const Rule& rule) { return stopsAny(kind, rule, calls); });
    }
    std::erase_if(checks.limits, [&](const Limit& limit) { return stopsAny(limit, calls); });
    return checks;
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
    const Rule rule{{coveringCondition(argument, seen)}, {}};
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
    std::erase_if(checks.limits, [](const Limit& limit) { return !limit.incrementFrom; });
    checks = checksThatPass(std::move(checks), calls);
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
    checks.limits.push_back(rateLimit(tool, {rateWithHeadroom(calls)}));
    return checks;
}

/// Limits that pass one by one can still fill a total that they share.
void dropLimitsThatStop(Policy& policy, const SeenCalls& calls) {
    std::optional<CheckAddress> full;
    do {
        full.reset();
        DryRun dryRun(policy);
        for (auto call = calls.begin(); call != calls.end() && !full; ++call) {
            const Decision decision = dryRun.judge(**call);
            const std::optional<CheckAddress> address = addressOf(decision.rule);
            if (decision.verdict == Verdict::Deny && address && !address->kind) {
                full = address;
            }
        }
        if (full) {
            std::vector<Limit>& limits = editChecks(policy, full->tool).limits;
            limits.erase(limits.begin() + static_cast<std::ptrdiff_t>(full->index));
        }
    } while (full);
}

} // namespace

Proposal propose(const Policy& current, const std::vector<CallLine>& calls,
                 const QSet<QString>& askingTools) {
    SeenCalls all;
    QStringList tools;
    QHash<QString, SeenCalls> byTool;
    for (const CallLine& call : calls) {
        // A policy cannot list a tool of that name.
        if (call.tool != "*" && !call.isResourceRead) {
            all.push_back(&call);
            tools << call.tool;
            byTool[call.tool].push_back(&call);
        }
    }
    tools.removeDuplicates();

    const ProposedGuardrails guardrails = proposeGuardrails(current, calls);
    Proposal proposal{current, guardrails.notes};
    Policy& policy = proposal.policy;
    policy.guardrails = guardrails.guardrails;
    policy.unlisted = Permission::Deny;
    policy.hide.removeIf([&](const QString& tool) { return tool == "*" || byTool.contains(tool); });
    policy.allTools = checksThatPass(current.allTools, all);
    std::erase_if(policy.tools, [&](const ToolEntry& entry) { return !byTool.contains(entry.name); });
    for (const QString& tool : tools) {
        RuleSet checks = proposedChecks(current, byTool[tool], guardrails, proposal.notes);
        if (askingTools.contains(tool)) {
            checks.rules(RuleKind::AskIf) = {Rule()};
        }
        editChecks(policy, tool) = std::move(checks);
    }
    dropLimitsThatStop(policy, all);
    return proposal;
}

} // namespace toolsluice::policy

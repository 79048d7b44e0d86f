#include "core/policy/presets/guide.h"

#include "core/json/json.h"
#include "core/policy/model/edit.h"
#include "core/policy/presets/conduct.h"
#include "core/risk/exposure.h"
#include "core/risk/poison.h"

namespace toolsluice::policy {

GuideEntry guideEntryOf(AttackPattern pattern) {
    static const std::array<GuideEntry, attackPatterns.size()> entries{{
        {"Tool poisoning",
         "The agent reads a tool's whole definition and you seldom do, so a server can plant orders in it. "
         "They work "
         "even if the tool is never called.",
         "Deny the tool and hide it, so that the agent never sees its definition."},
        {"Destructive autonomy",
         "An agent that is stuck may clear away whatever is in its path, sure that this is what you wanted.",
         "Ask before each call, or deny the tool."},
        {"Unchecked spending",
         "A misread amount, a retry after a timeout or a planted request moves real money, and no step asks "
         "you first.",
         "Ask before each call. To let small sums through, cap the amount and add a daily budget."},
        {"Arbitrary execution",
         "Whoever steers the agent chooses what runs, with all the access that the server has.",
         "Ask before each call, or require the command to be on a short list."},
        {"Data exfiltration",
         "Anything that the agent has seen can leave in this tool's arguments: in a message, an upload or a "
         "URL.",
         "Deny calls whose arguments hold a secret, and require recipients and hosts to be on a list."},
        {"Prompt injection through results",
         "This tool returns text that other people wrote, and the agent may take that text for your "
         "instructions.",
         "Ask before each call, or require the source to be one that you trust."},
        {"Private data exposure",
         "Whatever this tool returns goes to the model's provider, and is then within reach of every other "
         "tool.",
         "Ask before each call, or require paths and names to be within what the task needs."},
        {"Runaway loop",
         "An agent that does not get the result it expects tries again, sometimes hundreds of times, using "
         "up quotas "
         "and repeating side effects.",
         "Limit the calls per minute."},
    }};
    return entries.at(static_cast<std::size_t>(pattern));
}

std::vector<AttackPattern> attackPatternsOf(const Tool& tool, risk::Category category) {
    const risk::DataFlows flows = dataFlowsOfTool(tool, category);
    const std::array<bool, attackPatterns.size()> applies{
        !risk::findPoison(tool).empty(),
        category == risk::Category::Destructive || category == risk::Category::Execute,
        category == risk::Category::Financial,
        category == risk::Category::Execute,
        flows.sendsDataOut,
        flows.takesUntrustedContent,
        flows.readsPrivateData,
        true,
    };
    std::vector<AttackPattern> patterns;
    for (const AttackPattern pattern : attackPatterns) {
        if (applies.at(static_cast<std::size_t>(pattern))) {
            patterns.push_back(pattern);
        }
    }
    return patterns;
}

RuleSet containingChecks(AttackPattern pattern, const BadgedTool& tool) {
    RuleSet checks;
    switch (pattern) {
    case AttackPattern::ToolPoisoning:
        return plainChecks(ToolState::Deny);
    case AttackPattern::RunawayLoop:
        checks.limits.push_back(recommendedLimit(tool));
        return checks;
    case AttackPattern::DataExfiltration:
        checks.rules(RuleKind::DenyIf)
            .push_back({.conditions = {{.path = {{"**"}},
                                        .op = Operator::HasSecret,
                                        .value = SharedJson(Json(true))}},
                        .onDeny = "The arguments hold a secret, which must not leave through this tool."});
        return checks;
    default:
        return plainChecks(ToolState::Ask);
    }
}

std::vector<Defence> defencesAgainst(AttackPattern pattern) {
    switch (pattern) {
    case AttackPattern::DataExfiltration:
        return {Defence::Flows, Defence::Masking};
    case AttackPattern::PromptInjection:
        return {Defence::Flows};
    case AttackPattern::PrivateDataExposure:
        return {Defence::Masking};
    default:
        return {};
    }
}

QString explanationOf(Defence defence) {
    return defence == Defence::Flows
               ? "Once the agent has read what others could have written, ask before it sends to a new "
                 "destination, deletes, pays or changes access."
               : "Mask keys and passwords in this server's results, so that the agent never has them.";
}

bool hasDefence(const Policy& policy, Defence defence, const QString& tool) {
    return defence == Defence::Flows
               ? policy.flows.isActive()
               : policy.results.secrets != Handling::Allow && !policy.results.exceptTools.contains(tool);
}

void addDefence(Policy& policy, Defence defence, const QString& tool) {
    if (defence == Defence::Flows) {
        askAfterUntrusted(policy);
    } else {
        tighten(policy.results, {.secrets = Handling::Mask});
        policy.results.exceptTools.removeAll(tool);
    }
}

QString dangerOf(risk::Category category) {
    constexpr std::array<const char*, risk::categories.size()> dangers{
        "It changes nothing, but what it returns may be private, or may carry someone else's instructions.",
        "It acts in your name. A confused agent can overwrite good data, or send the same message many "
        "times.",
        "It can do whatever the code, command or action that it is given can do, including deleting and "
        "leaking data.",
        "One wrong call can lose data or stop a system, and there may be no way back.",
        "One wrong call costs real money, and a loop repeats the cost.",
        "Its definition gives no clue, so it could do anything. Find out what it does, then choose its "
        "badge.",
    };
    return dangers.at(static_cast<std::size_t>(category));
}

} // namespace toolsluice::policy

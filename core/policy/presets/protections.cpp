#include "core/policy/presets/protections.h"

namespace toolsluice::policy {

namespace {

using effects::Role;

bool runsOnThisMachine(const BadgedTool& tool) {
    return tool.traits.mayTake(Role::Command) && !tool.traits.isSandboxed && !tool.isBuiltIn &&
           tool.category != risk::Category::Read;
}

/// A URL can be a `file:` one.
bool mayName(const BadgedTool& tool, Role file) {
    const Traits& traits = tool.traits;
    const bool mayWrite = tool.category != risk::Category::Read;
    return traits.mayTake(Role::Command) || traits.mayTake(Role::Write) || traits.takes(Role::Patch) ||
           ((file == Role::Read || mayWrite) &&
            (traits.isOpen || traits.takes(Role::Url) || traits.takes(Role::Links))) ||
           (file == Role::Read && (traits.mayTake(Role::Read) || traits.takes(Role::Cwd)));
}

bool mayTakeSql(const BadgedTool& tool) {
    return !tool.isBuiltIn &&
           (tool.traits.mayTake(Role::Sql) ||
            (tool.traits.isOpen && effects::roleAtCall(tool.name, {"query"}) == Role::Sql));
}

Guardrails guardrailsFor(Protection protection, const std::vector<BadgedTool>& tools) {
    const Guardrails everywhere = recommendedMachinePolicy().guardrails;
    Guardrails wanted;
    const auto takeIf = [&](GuardrailKind kind, const std::function<bool(const BadgedTool&)>& callsForIt) {
        wanted[kind] = std::ranges::any_of(tools, callsForIt) ? everywhere[kind] : Guardrail();
    };
    const auto askUnless = [&](GuardrailKind kind, const QString& entry) {
        wanted[kind].entries(Answer::Allow) = {entry};
        wanted[kind].otherwise = Answer::Ask;
    };
    switch (protection) {
    case Protection::Files:
        takeIf(GuardrailKind::Files, [](const BadgedTool& tool) { return mayName(tool, Role::Read); });
        takeIf(GuardrailKind::Writes, [](const BadgedTool& tool) { return mayName(tool, Role::Write); });
        break;
    case Protection::Commands:
        takeIf(GuardrailKind::Commands,
               [](const BadgedTool& tool) { return tool.traits.mayTake(Role::Command); });
        if (std::ranges::any_of(tools, runsOnThisMachine)) {
            askUnless(GuardrailKind::Commands, "@read-only");
        }
        break;
    case Protection::Sql:
        if (std::ranges::any_of(tools, mayTakeSql)) {
            askUnless(GuardrailKind::Sql, "select");
        }
        break;
    }
    return wanted;
}

/// A guardrail holds for all of a server's tools. Beside one that runs on this machine, a sandbox's commands
/// would ask too, unless they have no role.
void exemptSandboxes(Policy& policy, const std::vector<BadgedTool>& tools) {
    for (const BadgedTool& tool : tools) {
        for (effects::RoleAssignment argument : tool.traits.arguments) {
            if (tool.traits.isSandboxed && tool.traits.riskyOptions.empty() &&
                argument.role == Role::Command) {
                while (argument.path.endsWith("*")) {
                    argument.path.removeLast();
                }
                addRoles(policy, tool.name, {{argument.path, Role::None}});
            }
        }
    }
}

void tighten(Guardrail& guardrail, const Guardrail& wanted) {
    // They go first, so that an entry with "!" which the user wrote still takes something back.
    const auto addMissing = [&](Answer list, QStringList entries) {
        entries.removeIf([&](const QString& entry) {
            return guardrail.entries(list).contains(entry) || guardrail.entries(Answer::Deny).contains(entry);
        });
        guardrail.entries(list) = entries + guardrail.entries(list);
    };
    addMissing(Answer::Deny, wanted.entries(Answer::Deny));
    // `ask` is tried before `otherwise`, so it would turn a denial into a question.
    const bool deniesTheRest = guardrail.otherwise == Answer::Deny;
    QStringList asked = wanted.entries(Answer::Ask);
    asked.removeIf([&](const QString& entry) { return guardrail.entries(Answer::Ask).contains(entry); });
    addMissing(deniesTheRest ? Answer::Deny : Answer::Ask, asked);
    if (guardrail.otherwise == Answer::Allow && wanted.otherwise != Answer::Allow) {
        addMissing(Answer::Allow, wanted.entries(Answer::Allow));
    }
    guardrail.otherwise = std::max(guardrail.otherwise, wanted.otherwise);
}

} // namespace

void addProtection(Policy& policy, Protection protection, const std::vector<BadgedTool>& tools) {
    const Guardrails wanted = guardrailsFor(protection, tools);
    if (wanted[GuardrailKind::Commands].otherwise != Answer::Allow &&
        !policy.guardrails[GuardrailKind::Commands].isActive()) {
        exemptSandboxes(policy, tools);
    }
    tighten(policy.guardrails, wanted);
    for (const BadgedTool& tool : tools) {
        addRoles(policy, tool.name, tool.roles);
    }
}

void tighten(Guardrails& guardrails, const Guardrails& wanted) {
    for (const GuardrailKind kind : guardrailKinds) {
        tighten(guardrails[kind], wanted[kind]);
    }
}

ResultRules recommendedResults() {
    return {.secrets = Handling::Mask, .stripsHiddenText = true};
}

void tighten(ResultRules& results, const ResultRules& wanted) {
    results.secrets = std::max(results.secrets, wanted.secrets);
    results.personal = std::max(results.personal, wanted.personal);
    results.stripsHiddenText = results.stripsHiddenText || wanted.stripsHiddenText;
}

void askAfterUntrusted(Policy& policy) {
    policy.flows.afterUntrusted = std::max(policy.flows.afterUntrusted, Answer::Ask);
}

void addRoles(Policy& policy, const QString& tool, const effects::ToolRoles& roles) {
    const effects::ToolRoles assigned = policy.rolesOf(tool);
    for (const effects::RoleAssignment& offered : roles) {
        if (effects::findAssignment(assigned, offered.path) == nullptr) {
            policy.roles[tool].push_back(offered);
        }
    }
}

Policy recommendedMachinePolicy() {
    Policy made{.unlisted = Permission::Allow, .results = recommendedResults()};
    askAfterUntrusted(made);
    made.guardrails[GuardrailKind::Files].entries(Answer::Deny) = {"@secret-files"};
    made.guardrails[GuardrailKind::Writes].entries(Answer::Ask) = {"@startup-files"};
    made.guardrails[GuardrailKind::Commands].entries(Answer::Ask) = {"@dangerous"};
    made.guardrails[GuardrailKind::Sql].entries(Answer::Ask) = {"insert", "update", "delete", "create",
                                                                "alter",  "drop",   "other"};
    return made;
}

} // namespace toolsluice::policy

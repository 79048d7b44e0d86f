#include "gui/pages/policy/guardrails/coverage.h"

#include "core/effects/values.h"
#include "core/policy/model/edit.h"
#include "gui/state/tool_catalog.h"

#include <QSet>

namespace toolsluice::gui {

namespace {

QStringList keysOf(QStringList path) {
    path.removeAll("*");
    return path;
}

/// A definition that the user has not accepted has no say, since a role can also loosen. The roles of a
/// built-in tool hold without a policy's word.
const effects::ToolRoles& definedRolesOf(const CatalogTool& entry) {
    static const effects::ToolRoles none;
    const bool isChanged = entry.mark == ToolMark::Changed || entry.mark == ToolMark::Withheld;
    return isChanged || entry.isBuiltIn() || entry.tool.name == "*" ? none : entry.roles;
}

} // namespace

QString ToolArgument::name() const {
    return keysOf(path).join('.');
}

std::vector<ToolArgument> argumentsOf(const ToolCatalog& catalog, const policy::Policy& policy) {
    std::vector<ToolArgument> arguments;
    for (const CatalogTool& entry : catalog.tools()) {
        const effects::ToolRoles& assigned = policy.rolesOf(entry.tool.name);
        for (const TextArgument& argument : entry.textArguments) {
            const effects::RoleAssignment* found = effects::findAssignment(assigned, argument.path);
            const effects::RoleAssignment* defined =
                effects::findAssignment(definedRolesOf(entry), argument.path);
            found = found || !defined || defined->role == effects::Role::None ? found : defined;
            arguments.push_back({entry.tool.name, argument.path, found ? found->role : argument.roleByName});
        }
    }
    return arguments;
}

bool covers(policy::GuardrailKind kind, std::optional<effects::Role> role) {
    using policy::GuardrailKind;
    if (role == effects::Role::Command) {
        return kind != GuardrailKind::Sql && kind != GuardrailKind::Recipients;
    }
    if (role == effects::Role::Owner) {
        return kind == GuardrailKind::Repos;
    }
    const std::optional<effects::EffectKind> effect = role ? effects::kindOfEffects(*role) : std::nullopt;
    return effect && policy::judges(kind, *effect);
}

bool callsFor(policy::GuardrailKind kind, std::optional<effects::Role> role) {
    const bool isRare = role == effects::Role::Command &&
                        (kind == policy::GuardrailKind::Branches || kind == policy::GuardrailKind::Repos);
    return covers(kind, role) && role != effects::Role::Owner && !isRare;
}

bool takesOnlyRepositoryFiles(const std::vector<ToolArgument>& arguments) {
    QSet<QString> withFiles;
    QSet<QString> withRepository;
    for (const ToolArgument& argument : arguments) {
        if (covers(policy::GuardrailKind::Files, argument.role)) {
            withFiles << argument.tool;
        } else if (argument.role == effects::Role::Repo) {
            withRepository << argument.tool;
        }
    }
    return !withFiles.isEmpty() && withRepository.contains(withFiles);
}

QStringList toolsBeyondGuardrails(const ToolCatalog& catalog, const policy::Policy& policy,
                                  const std::vector<ToolArgument>& arguments) {
    const auto limitsToList = [](const policy::Guardrail& each) {
        return each.otherwise != policy::Answer::Allow;
    };
    if (std::ranges::none_of(policy.guardrails.byKind, limitsToList)) {
        return {};
    }
    QSet<QString> judged;
    for (const ToolArgument& argument : arguments) {
        for (const policy::GuardrailKind kind : policy::guardrailKinds) {
            if (policy.guardrails[kind].isActive() && covers(kind, argument.role)) {
                judged << argument.tool;
            }
        }
    }
    QStringList changing;
    for (const CatalogTool& entry : catalog.tools()) {
        if (entry.assessment.category != risk::Category::Read && !judged.contains(entry.tool.name) &&
            entry.tool.name != "*") {
            changing << entry.tool.name;
        }
    }
    const std::vector<policy::ToolSetting> settings = policy::settingsOf(policy, changing);
    QStringList beyond;
    for (qsizetype i = 0; i < changing.size(); ++i) {
        if (settings[i].state == policy::ToolState::Allow) {
            beyond << changing[i];
        }
    }
    return beyond;
}

std::vector<ToolArgument> missingRoles(const ToolCatalog& catalog, const policy::Policy& policy) {
    std::vector<ToolArgument> missing;
    for (const CatalogTool& entry : catalog.tools()) {
        for (const effects::RoleAssignment& defined : definedRolesOf(entry)) {
            if (effects::findAssignment(policy.rolesOf(entry.tool.name), defined.path) == nullptr) {
                missing.push_back({entry.tool.name, defined.path, defined.role});
            }
        }
    }
    return missing;
}

void assignRole(policy::Policy& policy, const ToolArgument& argument) {
    effects::ToolRoles& roles = policy.roles[argument.tool];
    const effects::Role role = argument.role.value_or(effects::Role::None);
    bool isAssigned = false;
    for (effects::RoleAssignment& each : roles) {
        if (keysOf(each.path).join('.').compare(argument.name(), Qt::CaseInsensitive) == 0) {
            each.role = role;
            isAssigned = true;
        }
    }
    if (!isAssigned) {
        roles.push_back({argument.path, role});
    }
}

} // namespace toolsluice::gui

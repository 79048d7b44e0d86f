#include "core/policy/presets/recommend.h"

#include "core/effects/definition_roles.h"
#include "core/policy/model/edit.h"

#include <QHash>

namespace toolsluice::policy {

namespace {

enum class Treatment { Allow, Limit, Ask, Deny, Hide };

struct PresetFacts {
    const char* name;
    const char* title;
    const char* summary;
    /// In the order of Category.
    std::array<Treatment, risk::categories.size()> treatments;
};

const PresetFacts& presetFacts(Preset preset) {
    constexpr auto allow = Treatment::Allow;
    constexpr auto limit = Treatment::Limit;
    constexpr auto ask = Treatment::Ask;
    constexpr auto deny = Treatment::Deny;
    constexpr auto hide = Treatment::Hide;
    static constexpr std::array<PresetFacts, presets.size()> facts{{
        {"recommended",
         "Recommended",
         "Allows Read, rate-limits Write, Execute and Other, and asks before Destructive and Financial.",
         {allow, limit, limit, ask, ask, limit}},
        {"strict",
         "Strict",
         "Allows Read, rate-limits Write, Execute and Other, hides Destructive and denies Financial.",
         {allow, limit, limit, hide, deny, limit}},
        {"read-only",
         "Read-only",
         "Allows Read and denies everything else.",
         {allow, deny, deny, deny, deny, deny}},
        {"ask-before-changes",
         "Ask before changes",
         "Allows Read and holds every other call for your approval.",
         {allow, ask, ask, ask, ask, ask}},
    }};
    return facts.at(static_cast<std::size_t>(preset));
}

Treatment treatmentOf(Preset preset, risk::Category category) {
    return presetFacts(preset).treatments.at(static_cast<std::size_t>(category));
}

double callsPerMinute(risk::Category category) {
    switch (risk::severityOf(category)) {
    case risk::Severity::Low:
        return 60;
    case risk::Severity::Medium:
        return 30;
    default:
        return 10;
    }
}

QString denialMessage(risk::Category category) {
    return QString("This tool is classed as %1, and the policy denies it. Ask the user to do this "
                   "themselves, or to "
                   "allow the tool in Toolsluice.")
        .arg(nameOf(category));
}

ToolEntry treatedEntry(const BadgedTool& tool, Treatment treatment) {
    ToolEntry entry{.name = tool.name};
    if (treatment == Treatment::Limit) {
        entry.checks.limits.push_back(recommendedLimit(tool));
    } else if (treatment == Treatment::Ask) {
        entry.checks = plainChecks(ToolState::Ask);
    } else if (treatment != Treatment::Allow) {
        entry.checks = plainChecks(ToolState::Deny, denialMessage(tool.category));
    }
    return entry;
}

/// A server may list one name twice; the riskier badge then stands for both.
std::vector<BadgedTool> uniqueTools(const std::vector<BadgedTool>& tools) {
    const auto caution = [](risk::Category category) {
        return std::pair(risk::severityOf(category), category != risk::Category::Read);
    };
    std::vector<BadgedTool> unique;
    QHash<QString, std::size_t> places;
    for (const BadgedTool& tool : tools) {
        const std::size_t place = places.value(tool.name, unique.size());
        if (place == unique.size()) {
            places.insert(tool.name, place);
            unique.push_back(tool);
        } else if (caution(tool.category) > caution(unique[place].category)) {
            unique[place] = tool;
        }
    }
    // In a policy, "*" is not a tool's name. Left out, such a tool is denied by default.
    std::erase_if(unique, [](const BadgedTool& tool) { return tool.name == "*"; });
    return unique;
}

void assignRoles(Policy& policy, const BadgedTool& tool) {
    if (!tool.roles.empty()) {
        policy.roles[tool.name] = tool.roles;
    }
}

} // namespace

std::vector<BadgedTool> badgeTools(const std::vector<Tool>& tools, const risk::BadgeOverrides& overrides) {
    std::vector<BadgedTool> badged;
    badged.reserve(tools.size());
    for (const Tool& tool : tools) {
        badged.push_back(
            {tool.name,
             risk::overruled(risk::classify(tool), risk::chosenBadge(overrides, tool.name)).category,
             effects::rolesToAssign(tool)});
    }
    return badged;
}

Limit recommendedLimit(const BadgedTool& tool) {
    return rateLimit(tool.name, {.max = callsPerMinute(tool.category)});
}

ToolEntry recommendedEntry(const BadgedTool& tool) {
    return treatedEntry(tool, treatmentOf(Preset::Recommended, tool.category));
}

Policy recommendedPolicy(const std::vector<BadgedTool>& tools) {
    return presetPolicy(Preset::Recommended, tools);
}

QString nameOf(Preset preset) {
    return presetFacts(preset).name;
}

QString titleOf(Preset preset) {
    return presetFacts(preset).title;
}

QString summaryOf(Preset preset) {
    return presetFacts(preset).summary;
}

std::optional<Preset> parsePreset(QStringView name) {
    const QString typed = name.trimmed().toString().toLower().replace(' ', '-').replace('_', '-');
    for (const Preset preset : presets) {
        if (typed == nameOf(preset)) {
            return preset;
        }
    }
    return std::nullopt;
}

Policy presetPolicy(Preset preset, const std::vector<BadgedTool>& tools) {
    Policy made;
    for (const BadgedTool& tool : uniqueTools(tools)) {
        assignRoles(made, tool);
        const Treatment treatment = treatmentOf(preset, tool.category);
        if (treatment == Treatment::Hide) {
            made.hide.append(tool.name);
        } else {
            made.tools.push_back(treatedEntry(tool, treatment));
        }
    }
    return made;
}

Policy onlyThisToolPolicy(const BadgedTool& tool) {
    Policy made;
    for (const BadgedTool& only : uniqueTools({tool})) {
        made.tools.push_back(treatedEntry(only, Treatment::Limit));
        assignRoles(made, only);
    }
    return made;
}

Policy recommendedMachinePolicy() {
    Policy made{.unlisted = Permission::Allow};
    made.guardrails[GuardrailKind::Files].entries(Answer::Deny) = {"@secret-files"};
    made.guardrails[GuardrailKind::Writes].entries(Answer::Ask) = {"@startup-files"};
    made.guardrails[GuardrailKind::Commands].entries(Answer::Ask) = {"@dangerous"};
    made.guardrails[GuardrailKind::Sql].entries(Answer::Ask) = {"insert", "update", "delete", "create",
                                                                "alter",  "drop",   "other"};
    return made;
}

} // namespace toolsluice::policy

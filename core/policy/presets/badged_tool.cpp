#include "core/policy/presets/badged_tool.h"

#include "core/effects/built_in_tools.h"
#include "core/effects/definition_roles.h"
#include "core/tool/bare_name.h"

namespace toolsluice::policy {

ToolReader::ToolReader(const std::vector<Tool>& allTools)
    : m_notes(findServerNotes(allTools)), m_isBrowser(drivesBrowser(allTools)) {}

ToolNote ToolReader::noteOn(const Tool& tool) const {
    if (const effects::BuiltInTool* known = effects::findBuiltInTool(tool)) {
        return {.why = tool.description,
                .badge = known->badge,
                .concern = std::optional<Concern>(),
                .roles = known->roles};
    }
    return m_notes != nullptr ? m_notes->tools.value(tool.name) : ToolNote();
}

risk::Assessment ToolReader::assess(const Tool& tool, std::optional<risk::Category> chosen) const {
    const ToolNote note = noteOn(tool);
    return risk::overruled(
        note.badge ? risk::Assessment{*note.badge, {note.why}} : risk::classify(withBareName(tool)), chosen);
}

BadgedTool ToolReader::badge(const Tool& tool, risk::Category category) const {
    const ToolNote note = noteOn(tool);
    const bool isBuiltIn = !tool.builtInOf.isEmpty();
    effects::ToolRoles roles = isBuiltIn ? effects::ToolRoles() : effects::rolesToAssign(tool);
    std::erase_if(roles, [&](const effects::RoleAssignment& each) {
        return effects::findAssignment(note.roles, each.path) != nullptr;
    });
    std::ranges::copy_if(note.roles, std::back_inserter(roles), [&](const effects::RoleAssignment& each) {
        // The known roles hold anyway. A policy repeats those that `check` could not tell by name.
        return !isBuiltIn || each.role == effects::Role::Cwd ||
               each.role != effects::roleAtCall(tool.name, each.path).value_or(effects::Role::None);
    });
    return {tool.name, category, roles,
            traitsOf(withBareName(tool), {category, roles, note.concern, note.riskyOptions, m_isBrowser}),
            isBuiltIn};
}

std::vector<BadgedTool> badgeTools(const std::vector<Tool>& tools, const risk::BadgeOverrides& overrides) {
    const ToolReader reader(tools);
    std::vector<BadgedTool> badged;
    badged.reserve(tools.size());
    for (const Tool& tool : tools) {
        badged.push_back(
            reader.badge(tool, reader.assess(tool, risk::chosenBadge(overrides, tool.name)).category));
    }
    return badged;
}

} // namespace toolsluice::policy

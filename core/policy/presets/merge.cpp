#include "core/policy/presets/merge.h"

#include <QHash>

#include <algorithm>

namespace toolsluice::policy {

namespace {

/// `preset` is what the tool is about to get.
RuleSet customChecksOf(const ToolEntry& entry, const RuleSet& preset) {
    RuleSet custom = entry.checks;
    for (const RuleKind kind : ruleKinds) {
        std::erase_if(custom.rules(kind), [&](const Rule& rule) {
            return rule.conditions.empty() || std::ranges::count(preset.rules(kind), rule) > 0;
        });
    }
    std::erase_if(custom.limits, [&](const Limit& limit) {
        Limit plain = rateLimit(entry.name, {limit.max, limit.window});
        plain.onDeny = limit.onDeny;
        return limit == plain;
    });
    return custom;
}

void keepCustomChecks(Policy& merged, const Policy& current) {
    QHash<QString, std::size_t> places;
    for (std::size_t place = 0; place < merged.tools.size(); ++place) {
        places.insert(merged.tools[place].name, place);
    }
    for (const ToolEntry& entry : current.tools) {
        const std::size_t place = places.value(entry.name, merged.tools.size());
        const RuleSet custom =
            customChecksOf(entry, place < merged.tools.size() ? merged.tools[place].checks : RuleSet());
        if (custom.isEmpty()) {
            continue;
        }
        if (place == merged.tools.size()) {
            // An entry would admit a tool that the preset leaves to `default`, so it says Deny itself.
            const bool isDeniedByDefault = merged.unlisted == Permission::Deny;
            merged.tools.push_back(
                {entry.name, isDeniedByDefault ? plainChecks(ToolState::Deny) : RuleSet{}});
        }
        appendChecks(merged.tools[place].checks, custom);
    }
}

} // namespace

Policy mergePreset(const Policy& current, const Policy& preset, CustomRules customRules) {
    Policy merged = preset;
    merged.schema = current.schema;
    merged.description = current.description;
    merged.extends = current.extends;
    merged.guardrails = current.guardrails;
    tighten(merged.guardrails, preset.guardrails);
    merged.results = current.results;
    tighten(merged.results, preset.results);
    merged.flows = current.flows;
    merged.flows.afterUntrusted = std::max(current.flows.afterUntrusted, preset.flows.afterUntrusted);
    merged.sandbox = current.sandbox;
    merged.roles = current.roles;
    for (const auto& [tool, roles] : preset.roles) {
        addRoles(merged, tool, roles);
    }
    if (customRules == CustomRules::Keep) {
        merged.resources = current.resources;
        merged.prompts = current.prompts;
        appendChecks(merged.allTools, current.allTools);
        keepCustomChecks(merged, current);
    }
    return merged;
}

RuleSet recommendedChecks(const BadgedTool& tool, const RuleSet* current) {
    RuleSet checks = recommendedEntry(tool).checks;
    if (current != nullptr) {
        appendChecks(checks, customChecksOf({tool.name, *current}, checks));
    }
    return checks;
}

bool isContained(AttackPattern pattern, const BadgedTool& tool, const ToolSetting& setting) {
    if (setting.state == ToolState::Hide) {
        return true;
    }
    // The agent still reads the definition of a tool that is only denied.
    if (pattern == AttackPattern::ToolPoisoning) {
        return false;
    }
    if (setting.state == ToolState::Deny || setting.checks == nullptr) {
        return setting.state == ToolState::Deny;
    }
    if (pattern == AttackPattern::RunawayLoop) {
        return std::ranges::any_of(setting.checks->limits,
                                   [](const Limit& limit) { return !limit.incrementFrom; });
    }
    const RuleSet wanted = containingChecks(pattern, tool);
    return std::ranges::all_of(ruleKinds, [&](RuleKind kind) {
        return std::ranges::all_of(wanted.rules(kind), [&](const Rule& rule) {
            return std::ranges::count(setting.checks->rules(kind), rule.conditions, &Rule::conditions) > 0;
        });
    });
}

void contain(Policy& policy, AttackPattern pattern, const BadgedTool& tool) {
    if (isContained(pattern, tool, settingOf(policy, tool.name))) {
        return;
    }
    appendChecks(editChecks(policy, tool.name), containingChecks(pattern, tool));
    if (pattern == AttackPattern::ToolPoisoning) {
        setState(policy, {tool.name}, ToolState::Hide);
    }
}

} // namespace toolsluice::policy

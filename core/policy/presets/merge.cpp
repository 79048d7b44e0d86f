#include "core/policy/presets/merge.h"

#include <QHash>

#include <algorithm>

namespace toolsluice::risk {

namespace {

policy::RuleSet customChecksOf(const policy::ToolEntry& entry) {
    policy::RuleSet custom = entry.checks;
    for (std::vector<policy::Rule>& rules : custom.rulesByKind) {
        std::erase_if(rules, [](const policy::Rule& rule) { return rule.conditions.empty(); });
    }
    std::erase_if(custom.limits, [&](const policy::Limit& limit) {
        policy::Limit plain = policy::rateLimit(entry.name, {limit.max, limit.window});
        plain.onDeny = limit.onDeny;
        return limit == plain;
    });
    return custom;
}

void appendChecks(policy::RuleSet& checks, const policy::RuleSet& more) {
    for (const policy::RuleKind kind : policy::ruleKinds) {
        checks.rules(kind).insert(checks.rules(kind).end(), more.rules(kind).begin(), more.rules(kind).end());
    }
    checks.limits.insert(checks.limits.end(), more.limits.begin(), more.limits.end());
}

void keepCustomChecks(policy::Policy& merged, const policy::Policy& current) {
    QHash<QString, std::size_t> places;
    for (std::size_t place = 0; place < merged.tools.size(); ++place) {
        places.insert(merged.tools[place].name, place);
    }
    for (const policy::ToolEntry& entry : current.tools) {
        const policy::RuleSet custom = customChecksOf(entry);
        if (custom.isEmpty()) {
            continue;
        }
        const std::size_t place = places.value(entry.name, merged.tools.size());
        if (place == merged.tools.size()) {
            // An entry would admit a tool that the preset leaves to `default`, so it says Deny itself.
            const bool isDeniedByDefault = merged.unlisted == policy::Permission::Deny;
            merged.tools.push_back({entry.name, isDeniedByDefault
                                                    ? policy::plainChecks(policy::ToolState::Deny)
                                                    : policy::RuleSet{}});
        }
        appendChecks(merged.tools[place].checks, custom);
    }
}

} // namespace

policy::Policy mergePreset(const policy::Policy& current, const policy::Policy& preset,
                           CustomRules customRules) {
    policy::Policy merged = preset;
    merged.schema = current.schema;
    merged.description = current.description;
    if (customRules == CustomRules::Keep) {
        merged.resources = current.resources;
        merged.prompts = current.prompts;
        appendChecks(merged.allTools, current.allTools);
        keepCustomChecks(merged, current);
    }
    return merged;
}

policy::RuleSet recommendedChecks(const BadgedTool& tool, const policy::RuleSet* current) {
    policy::RuleSet checks = recommendedEntry(tool).checks;
    if (current != nullptr) {
        appendChecks(checks, customChecksOf({tool.name, *current}));
    }
    return checks;
}

bool isContained(AttackPattern pattern, const BadgedTool& tool, const policy::ToolSetting& setting) {
    if (setting.state == policy::ToolState::Hide) {
        return true;
    }
    // The agent still reads the definition of a tool that is only denied.
    if (pattern == AttackPattern::ToolPoisoning) {
        return false;
    }
    if (setting.state == policy::ToolState::Deny || setting.checks == nullptr) {
        return setting.state == policy::ToolState::Deny;
    }
    if (pattern == AttackPattern::RunawayLoop) {
        return std::ranges::any_of(setting.checks->limits,
                                   [](const policy::Limit& limit) { return !limit.incrementFrom; });
    }
    const policy::RuleSet wanted = containingChecks(pattern, tool);
    return std::ranges::all_of(policy::ruleKinds, [&](policy::RuleKind kind) {
        return std::ranges::all_of(wanted.rules(kind), [&](const policy::Rule& rule) {
            return std::ranges::count(setting.checks->rules(kind), rule.conditions,
                                      &policy::Rule::conditions) > 0;
        });
    });
}

void contain(policy::Policy& policy, AttackPattern pattern, const BadgedTool& tool) {
    if (isContained(pattern, tool, policy::settingOf(policy, tool.name))) {
        return;
    }
    appendChecks(policy::editChecks(policy, tool.name), containingChecks(pattern, tool));
    if (pattern == AttackPattern::ToolPoisoning) {
        policy::setState(policy, {tool.name}, policy::ToolState::Hide);
    }
}

} // namespace toolsluice::risk

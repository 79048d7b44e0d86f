#include "core/store/log/log_effects.h"

#include "core/base/text.h"
#include "core/effects/commands/command_entry.h"
#include "core/policy/explain/decisions.h"
#include "core/store/log/log_learning.h"
#include "core/store/policies/policy_files.h"

#include <algorithm>

namespace toolsluice::store {

EffectsLine effectsLineOf(const LogRow& row, const effects::ToolRoles& roles,
                          const std::function<QString(const QString&)>& showPath) {
    constexpr qsizetype maxParts = 8;
    constexpr qsizetype maxPartLength = 200;
    EffectsLine line;
    QStringList parts;
    QString commands;
    const auto add = [&](effects::EffectSummary effect) {
        if (showPath &&
            (effect.kind == effects::EffectKind::Read || effect.kind == effects::EffectKind::Write)) {
            effect.text = showPath(effect.text);
        }
        if (const QString part = shortened(policy::describe(effect), maxPartLength); !parts.contains(part)) {
            parts << part;
        }
    };
    if (row.effect) {
        add(*row.effect);
    }
    const effects::Effects all = policy::effectsOf(callLineOf(row), roles);
    for (const effects::Effect& effect : all) {
        commands += effect.kind == effects::EffectKind::Command ? effect.text + '\n' : QString();
    }
    for (auto effect = all.begin(); effect != all.end() && parts.size() < maxParts; ++effect) {
        if (effect->isPossible || effect->text.isEmpty()) {
            continue;
        }
        // A host is only a part of its URL, so that argument still has something to say.
        if (effect->kind != effects::EffectKind::Host) {
            line.arguments.insert(effect->argument);
        }
        const bool hasDecided = row.effect && row.effect->kind == effect->kind && effect->isFile() &&
                                (effect->argument == row.failedArgument && commands.isEmpty());
        const bool isInCommand =
            effect->kind != effects::EffectKind::Command && commands.contains(effect->text);
        if (!hasDecided && !isInCommand && !(effect->command && effects::isPlainWrapper(*effect->command))) {
            add({effect->kind, effect->text});
        }
    }
    line.text = parts.join(" · ");
    return line;
}

const effects::ToolRoles& LoggedRoles::of(const LogRow& row) {
    const auto [entry, isNew] = m_policies.try_emplace(row.policyPath);
    if (isNew && !row.policyPath.isEmpty()) {
        entry->second = loadPolicy(row.policyPath).value_or(policy::Policy());
    }
    return entry->second.rolesOf(row.tool);
}

} // namespace toolsluice::store

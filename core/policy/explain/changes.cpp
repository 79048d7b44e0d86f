#include "core/policy/explain/describe.h"

#include <QSet>

#include <algorithm>
#include <set>

namespace toolsluice::policy {

namespace {

/// The multiset difference: each item of `other` cancels one equal item of `from`.
template <typename Item>
std::vector<Item> itemsOnlyIn(const std::vector<Item>& from, std::vector<Item> other) {
    std::vector<Item> only;
    for (const Item& item : from) {
        if (const auto match = std::ranges::find(other, item); match != other.end()) {
            other.erase(match);
        } else {
            only.push_back(item);
        }
    }
    return only;
}

QString inQuotes(const QString& sentence) {
    return "“" + sentence + "”";
}

template <typename Item, typename Describe>
void listItemChanges(const std::vector<Item>& before, const std::vector<Item>& after, Describe words,
                     QStringList& changes) {
    const std::vector<Item> removed = itemsOnlyIn(before, after);
    const std::vector<Item> added = itemsOnlyIn(after, before);
    const std::size_t edited = std::min(removed.size(), added.size());
    for (std::size_t i = 0; i < edited; ++i) {
        const QString was = inQuotes(words(removed[i]));
        const QString now = inQuotes(words(added[i]));
        const QString detail =
            removed[i].onDeny == added[i].onDeny ? "changed a detail of " : "changed the message of ";
        changes << (was == now ? detail + now : was + " → " + now);
    }
    for (std::size_t i = edited; i < removed.size(); ++i) {
        changes << "removed " + inQuotes(words(removed[i]));
    }
    for (std::size_t i = edited; i < added.size(); ++i) {
        changes << "added " + inQuotes(words(added[i]));
    }
}

QStringList checkChanges(const RuleSet& before, const RuleSet& after) {
    QStringList changes;
    if (before == after) {
        return changes;
    }
    for (const RuleKind kind : ruleKinds) {
        listItemChanges(
            before.rules(kind), after.rules(kind), [&](const Rule& rule) { return describe(kind, rule); },
            changes);
    }
    listItemChanges(
        before.limits, after.limits, [](const Limit& limit) { return describe(limit); }, changes);
    return changes.isEmpty() ? QStringList{"changed the order of its checks"} : changes;
}

QString settingWords(const ToolSetting& setting) {
    if (setting.state == ToolState::Custom) {
        return summarise(setting);
    }
    return describe(setting.state) +
           (setting.checks || setting.state == ToolState::Hide ? "" : " (by default)");
}

QStringList toolChanges(const ToolSetting& before, const ToolSetting& after) {
    const RuleSet none;
    const RuleSet& oldChecks = before.checks ? *before.checks : none;
    const RuleSet& newChecks = after.checks ? *after.checks : none;
    const bool wasListed = before.checks != nullptr;
    const bool isListed = after.checks != nullptr;
    const bool isAddingChecks = before.state == ToolState::Allow && after.state == ToolState::Custom;
    if (isAddingChecks || (before.state == after.state && wasListed == isListed)) {
        return checkChanges(oldChecks, newChecks);
    }
    if (before.state == ToolState::Hide && after.state == ToolState::Hide) {
        return {isListed ? "listed, but still hidden" : "no longer listed, and still hidden"};
    }
    const QString sentence = settingWords(before) + " → " + settingWords(after);
    // New rules are listed in full, since a count of them says too little.
    const QStringList rules =
        after.state == ToolState::Custom && oldChecks != newChecks && newChecks.ruleCount() > 0
            ? checkChanges(none, newChecks)
            : QStringList();
    return {rules.isEmpty() ? sentence : sentence + ": " + rules.join(", ")};
}

QStringList namedTools(const Policy& policy) {
    QStringList names;
    for (const ToolEntry& entry : policy.tools) {
        names << entry.name;
    }
    return names << policy.hide;
}

QStringList textsOnlyIn(QStringList from, const QStringList& other) {
    const QSet<QString> others(other.begin(), other.end());
    from.removeIf([&](const QString& text) { return others.contains(text); });
    return from;
}

QStringList guardrailChanges(GuardrailKind kind, const Guardrail& before, const Guardrail& after) {
    QStringList changes;
    for (const Answer list : allAnswers) {
        const qsizetype count = changes.size();
        for (const QString& entry : textsOnlyIn(before.entries(list), after.entries(list))) {
            changes << "removed " + describeEntry(kind, entry) + " from " + describe(list);
        }
        for (const QString& entry : textsOnlyIn(after.entries(list), before.entries(list))) {
            changes << "added " + describeEntry(kind, entry) + " to " + describe(list);
        }
        // The order decides what a "!" takes back.
        const auto kept = [list](const Guardrail& one, const Guardrail& other) {
            return textsOnlyIn(one.entries(list), textsOnlyIn(one.entries(list), other.entries(list)));
        };
        if (kept(before, after) != kept(after, before)) {
            changes.insert(count, "changed the order of the entries in " + describe(list));
        }
    }
    if (before.otherwise != after.otherwise) {
        changes << "anything else: " + describe(before.otherwise) + " → " + describe(after.otherwise);
    }
    if (before.onDeny != after.onDeny) {
        changes << "changed the message";
    }
    return changes;
}

QStringList extendsChanges(const QStringList& before, const QStringList& after) {
    QStringList changes;
    for (const QString& path : textsOnlyIn(before, after)) {
        changes << "The rules of " + path + " no longer apply";
    }
    for (const QString& path : textsOnlyIn(after, before)) {
        changes << "The rules of " + path + " now apply too";
    }
    return changes.isEmpty() && before != after ? QStringList{"Rearranged the files that it extends"}
                                                : changes;
}

QStringList roleChanges(const effects::ToolRoles& before, const effects::ToolRoles& after) {
    QStringList changes;
    for (const effects::RoleAssignment& each : itemsOnlyIn(before, after)) {
        if (std::ranges::count(after, each.path, &effects::RoleAssignment::path) == 0) {
            changes << each.path.join('.') + " is read by its name again, not as " + describe(each.role);
        }
    }
    for (const effects::RoleAssignment& each : itemsOnlyIn(after, before)) {
        changes << each.path.join('.') + " is now read as " + describe(each.role);
    }
    return changes.isEmpty() && before != after ? QStringList{"changed the order of its roles"} : changes;
}

void addRoleChanges(const Policy& before, const Policy& after, std::vector<PolicyChange>& changes) {
    std::set<QString> tools;
    for (const Policy* policy : {&before, &after}) {
        for (const auto& [tool, roles] : policy->roles) {
            tools.insert(tool);
        }
    }
    for (const QString& tool : tools) {
        for (const QString& change : roleChanges(before.rolesOf(tool), after.rolesOf(tool))) {
            changes.push_back({tool, tool + ": " + change});
        }
    }
}

std::vector<PolicyChange> generalChanges(const Policy& before, const Policy& after) {
    std::vector<PolicyChange> changes;
    const auto addIf = [&](bool hasChanged, const QString& sentence) {
        if (hasChanged) {
            changes.push_back({std::nullopt, sentence});
        }
    };
    const auto addPermission = [&](const QString& subject, Permission Policy::*member) {
        addIf(before.*member != after.*member,
              subject + (after.*member == Permission::Allow ? ": Deny → Allow" : ": Allow → Deny"));
    };
    addPermission("Any other tool", &Policy::unlisted);
    addPermission("Resources", &Policy::resources);
    addPermission("Prompts", &Policy::prompts);
    addIf(before.hide.contains("*") != after.hide.contains("*"),
          after.hide.contains("*") ? "All tools: hidden" : "All tools: no longer hidden");
    addIf(before.description != after.description, "Changed the description");
    addIf(before.schema != after.schema, "Changed $schema");
    for (const QString& change : extendsChanges(before.extends, after.extends)) {
        addIf(true, change);
    }
    for (const GuardrailKind kind : guardrailKinds) {
        for (const QString& change :
             guardrailChanges(kind, before.guardrails[kind], after.guardrails[kind])) {
            addIf(true, describe(kind) + ": " + change);
        }
    }
    for (const QString& change : checkChanges(before.allTools, after.allTools)) {
        addIf(true, "All tools: " + change);
    }
    return changes;
}

} // namespace

std::vector<PolicyChange> changesBetween(const Policy& before, const Policy& after) {
    std::vector<PolicyChange> changes = generalChanges(before, after);
    QStringList tools = namedTools(after) + namedTools(before);
    tools.removeDuplicates();
    tools.removeAll("*");
    const std::vector<ToolSetting> oldSettings = settingsOf(before, tools);
    const std::vector<ToolSetting> newSettings = settingsOf(after, tools);
    for (qsizetype i = 0; i < tools.size(); ++i) {
        for (const QString& change : toolChanges(oldSettings[i], newSettings[i])) {
            changes.push_back({tools[i], tools[i] + ": " + change});
        }
    }
    addRoleChanges(before, after, changes);
    if (changes.empty() && before != after) {
        changes.push_back({std::nullopt, "Rearranged the lists of tools, to the same effect"});
    }
    return changes;
}

} // namespace toolsluice::policy

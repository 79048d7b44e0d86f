#include "gui/pages/policy/tools/tool_group.h"

#include "gui/state/tool_catalog.h"

namespace toolsluice::gui {

namespace {

/// Stands for each tool's own name in the name of a rate limit.
constexpr QLatin1String eachTool("each");

QStringList argumentsNamedBy(const policy::Rule& rule) {
    QStringList names;
    for (const policy::Condition& condition : rule.conditions) {
        names << condition.path.segments.value(0);
    }
    names.removeAll("**");
    return names;
}

QStringList argumentsNamedBy(const policy::Limit& limit) {
    return limit.incrementFrom ? limit.incrementFrom->segments.mid(0, 1) : QStringList();
}

/// Calls `visit` with the same list of rules, or of limits, from each set.
template <typename Visit, typename... Sets>
void forEachList(Visit visit, Sets&... sets) {
    for (const policy::RuleKind kind : policy::ruleKinds) {
        visit(sets.rules(kind)...);
    }
    visit(sets.limits...);
}

void renameRates(policy::RuleSet& checks, const QString& from, const QString& to) {
    for (policy::Limit& limit : checks.limits) {
        if (limit.counter.startsWith(policy::rateCounterOf(from))) {
            limit.counter.replace(0, from.size(), to);
        }
    }
}

} // namespace

ToolGroup::ToolGroup(const ToolCatalog& catalog, QStringList tools) : m_tools(std::move(tools)) {
    constexpr std::size_t mostOfferedArguments = 300;
    QSet<QString> offered;
    for (const QString& tool : std::as_const(m_tools)) {
        const CatalogTool* known = catalog.find(tool);
        if (known == nullptr) {
            continue;
        }
        QSet<QString>& names = m_arguments[tool];
        for (const Argument& argument : readArgumentSchema(*known->tool.inputSchema).arguments) {
            names << argument.path.value(0);
            if (!offered.contains(argument.name()) && m_schema.arguments.size() < mostOfferedArguments) {
                offered << argument.name();
                m_schema.arguments.push_back(argument);
            }
        }
    }
}

RuleSubject ToolGroup::subject() const {
    return {QString(eachTool), m_schema};
}

policy::RuleSet ToolGroup::asShared(policy::RuleSet checks, const QString& tool) {
    policy::setStateOf(checks, policy::ToolState::Allow);
    renameRates(checks, tool, eachTool);
    return checks;
}

policy::RuleSet ToolGroup::sharedChecks(const policy::Policy& policy) const {
    std::vector<policy::RuleSet> owned;
    policy::RuleSet shared;
    const auto addNew = [](auto& all, const auto& own) {
        std::ranges::copy_if(own, std::back_inserter(all),
                             [&](const auto& item) { return std::ranges::count(all, item) == 0; });
    };
    QSet<QStringList> seenArguments;
    for (const policy::ToolSetting& setting : policy::settingsOf(policy, m_tools)) {
        const QString& tool = m_tools.at(std::ssize(owned));
        const policy::RuleSet& own =
            owned.emplace_back(asShared(setting.checks ? *setting.checks : policy::RuleSet(), tool));
        // A shared check is one that the first tool with its arguments has.
        QStringList arguments = m_arguments.value(tool).values();
        arguments.sort();
        if (!seenArguments.contains(arguments)) {
            seenArguments << arguments;
            forEachList(addNew, shared, own);
        }
    }
    for (qsizetype index = 0; index < m_tools.size(); ++index) {
        const auto keepShared = [&](auto& all, const auto& own) {
            std::erase_if(all, [&](const auto& item) {
                return goesTo(m_tools[index], argumentsNamedBy(item)) && std::ranges::count(own, item) == 0;
            });
        };
        forEachList(keepShared, shared, owned.at(index));
    }
    return shared;
}

void ToolGroup::replaceChecks(policy::Policy& policy, const policy::RuleSet& before,
                              const policy::RuleSet& after) const {
    const auto replace = [](auto& own, const auto& removed, const auto& added) {
        for (const auto& item : removed) {
            if (const auto last = std::find(own.rbegin(), own.rend(), item);
                last != own.rend() && removed != added) {
                own.erase(std::prev(last.base()));
            }
        }
        if (removed != added) {
            own.insert(own.end(), added.begin(), added.end());
        }
    };
    QStringList changing = m_tools;
    changing.removeIf([&](const QString& tool) { return partFor(tool, before) == partFor(tool, after); });
    policy::editEachTool(policy, changing, [&](policy::ToolEntry& entry) {
        const policy::RuleSet removed = partFor(entry.name, before);
        const policy::RuleSet added = partFor(entry.name, after);
        forEachList(replace, entry.checks, removed, added);
    });
}

QStringList ToolGroup::toolsLeftOut(const policy::RuleSet& checks) const {
    QStringList tools = m_tools;
    tools.removeIf([&](const QString& tool) {
        const policy::RuleSet part = partFor(tool, checks);
        return part.ruleCount() == checks.ruleCount() && part.limits.size() == checks.limits.size();
    });
    return tools;
}

bool ToolGroup::takesArgumentsOf(const QString& tool, const policy::RuleSet& checks) const {
    bool takesAll = true;
    forEachList(
        [&](const auto& items) {
            takesAll = takesAll && std::ranges::all_of(items, [&](const auto& item) {
                           return takes(tool, argumentsNamedBy(item));
                       });
        },
        checks);
    return takesAll;
}

policy::RuleSet ToolGroup::partFor(const QString& tool, policy::RuleSet checks) const {
    forEachList(
        [&](auto& items) {
            std::erase_if(items, [&](const auto& item) { return !goesTo(tool, argumentsNamedBy(item)); });
        },
        checks);
    renameRates(checks, eachTool, tool);
    return checks;
}

bool ToolGroup::takes(const QString& tool, const QStringList& arguments) const {
    const auto known = m_arguments.constFind(tool);
    return known == m_arguments.cend() ||
           std::ranges::all_of(arguments, [&](const QString& name) { return known->contains(name); });
}

bool ToolGroup::goesTo(const QString& tool, const QStringList& arguments) const {
    return takes(tool, arguments) ||
           std::ranges::none_of(m_tools, [&](const QString& other) { return takes(other, arguments); });
}

} // namespace toolsluice::gui

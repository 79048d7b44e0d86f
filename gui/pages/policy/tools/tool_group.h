#pragma once

#include "gui/rules/budgets.h"

#include <QHash>
#include <QSet>

namespace toolsluice::gui {

class ToolCatalog;

/// Several tools whose rules are edited as one. A rule or a budget goes only to those that take the arguments
/// that it names, unless none does. A rate limit counts for each tool apart.
class ToolGroup {
public:
    ToolGroup(const ToolCatalog& catalog, QStringList tools);

    const QStringList& tools() const { return m_tools; }
    /// It has the arguments of them all.
    RuleSubject subject() const;
    /// One tool's checks as a group has them.
    static policy::RuleSet asShared(policy::RuleSet checks, const QString& tool);

    /// The rules and limits that all have to which they would go. States are left out.
    policy::RuleSet sharedChecks(const policy::Policy& policy) const;
    /// Each tool keeps its state and its other checks.
    void replaceChecks(policy::Policy& policy, const policy::RuleSet& before,
                       const policy::RuleSet& after) const;
    /// The tools to which some of `checks` would not go.
    QStringList toolsLeftOut(const policy::RuleSet& checks) const;
    /// Whether the tool takes every argument that `checks` name.
    bool takesArgumentsOf(const QString& tool, const policy::RuleSet& checks) const;

private:
    /// What that tool gets of the group's checks.
    policy::RuleSet partFor(const QString& tool, policy::RuleSet checks) const;
    bool takes(const QString& tool, const QStringList& arguments) const;
    bool goesTo(const QString& tool, const QStringList& arguments) const;

    QStringList m_tools;
    ArgumentSchema m_schema;
    /// The names of each listed tool's arguments.
    QHash<QString, QSet<QString>> m_arguments;
};

} // namespace toolsluice::gui

#pragma once

#include "core/policy/model/edit.h"

#include <QCoreApplication>
#include <QHash>

namespace toolsluice::gui {

class PolicyDraft;
class ToolCatalog;

QStringList toolNamesOf(const ToolCatalog& catalog);

/// What the table and the bulk bar do to tools, each as one undo step.
class ToolEdits {
    Q_DECLARE_TR_FUNCTIONS(ToolEdits)

public:
    ToolEdits(PolicyDraft& draft, const ToolCatalog& catalog) : m_draft(draft), m_catalog(catalog) {}

    /// Custom brings back the rules that the tool last had, or else starts it with a rate limit.
    void setState(const QStringList& tools, policy::ToolState state);
    void setRate(const QStringList& tools, std::optional<policy::Rate> rate);

private:
    void makeCustom(policy::Policy& policy, const QStringList& tools) const;

    PolicyDraft& m_draft;
    const ToolCatalog& m_catalog;
    /// By policy file and tool.
    QHash<std::pair<QString, QString>, policy::RuleSet> m_lastCustomChecks;
};

} // namespace toolsluice::gui

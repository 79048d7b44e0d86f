#include "gui/state/housekeeper.h"

#include "core/store/state/approvals.h"
#include "gui/state/workspace.h"

namespace toolsluice::gui {

Housekeeper::Housekeeper(Workspace& workspace) : m_workspace(workspace) {
    connect(&m_watcher, &platform::PathWatcher::mayHaveChanged, this, &Housekeeper::checkPolicies);
    connect(&workspace, &Workspace::configChanged, this, &Housekeeper::checkPolicies);
    connect(&workspace.link(), &link::AppListener::heldCallAbandoned, this,
            [this](qint64 rowId) { closeWaitingRows(rowId); });
    // No call waits while no app runs.
    closeWaitingRows(std::nullopt);
    checkPolicies();
}

void Housekeeper::checkPolicies() {
    if (m_workspace.configProblem()) {
        return;
    }
    for (const QString& path : store::policiesInUse(m_workspace.config()).keys()) {
        m_watcher.add(path);
    }
    m_workspace.background().run(
        this,
        [audit = m_audit, config = m_workspace.config(), now = m_workspace.now()](store::Database& database) {
            return audit->check(database, config, [now] { return now; });
        },
        [this](const std::vector<store::OutsideChange>& changes) { announce(changes); });
}

void Housekeeper::announce(const std::vector<store::OutsideChange>& changes) {
    if (changes.empty()) {
        return;
    }
    QStringList messages;
    for (const store::OutsideChange& change : changes) {
        messages << change.server + ": " + change.message;
        emit policyChangedOutside(messages.back(), change.logRowId);
    }
    emit m_workspace.alertRaised(messages.join('\n'));
    emit m_workspace.link().logChanged();
}

void Housekeeper::closeWaitingRows(std::optional<qint64> rowId) {
    m_workspace.background().run(
        this, [rowId](store::Database& database) { return store::withdrawWaitingRows(database, rowId); },
        [this](const Result<>&) { emit m_workspace.link().logChanged(); });
}

} // namespace toolsluice::gui

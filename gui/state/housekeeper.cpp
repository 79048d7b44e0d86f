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
    using Changes = std::vector<store::OutsideChange>;
    const auto check = [audit = m_audit, config = m_workspace.config(),
                        now = m_workspace.now()](store::Database& database) {
        return audit->check(database, config, [now] { return now; });
    };
    m_workspace.queues().run(Queue::Store, check,
                             Reply<Changes>{this, [this](const Changes& changes) { announce(changes); }});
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
    const bool mayBeLooser = std::ranges::any_of(changes, &store::OutsideChange::mayBeLooser);
    emit m_workspace.alertRaised(
        {.kind = mayBeLooser ? link::AlertKind::PolicyLoosened : link::AlertKind::Other,
         .message = messages.join('\n')});
    emit m_workspace.link().logChanged();
}

void Housekeeper::closeWaitingRows(std::optional<qint64> rowId) {
    const auto work = [rowId](store::Database& database) {
        return store::withdrawWaitingRows(database, rowId);
    };
    m_workspace.queues().run(
        Queue::Store, work, Reply<>{this, [this](const Result<>&) { emit m_workspace.link().logChanged(); }});
}

} // namespace toolsluice::gui

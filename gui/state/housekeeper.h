#pragma once

#include "core/platform/path_watcher.h"
#include "core/store/policies/policy_watch.h"

namespace toolsluice::gui {

class Workspace;

/// Logs what no gateway can: policy changes made outside the app, and the end of calls whose gateway was
/// killed while they waited. Make it once the workspace listens.
class Housekeeper : public QObject {
    Q_OBJECT

public:
    explicit Housekeeper(Workspace& workspace);

signals:
    /// The workspace raises it as an alert too.
    void policyChangedOutside(const QString& message, qint64 logRowId);

private:
    void checkPolicies();
    void announce(const std::vector<store::OutsideChange>& changes);
    void closeWaitingRows(std::optional<qint64> rowId);

    Workspace& m_workspace;
    platform::PathWatcher m_watcher;
    /// Only the work on Queue::Store uses it.
    std::shared_ptr<store::PolicyAudit> m_audit = std::make_shared<store::PolicyAudit>();
};

} // namespace toolsluice::gui

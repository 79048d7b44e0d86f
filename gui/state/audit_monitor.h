#pragma once

#include "core/audit/report.h"
#include "core/platform/path_watcher.h"
#include "gui/state/commands/work_queues.h"

namespace toolsluice::gui {

class ClientSurvey;
class Workspace;

/// The audit's report, taken again in the background when the config, a policy, the tools or a client's
/// config or hook changes. A hook's run is no change.
class AuditMonitor : public QObject {
    Q_OBJECT

public:
    explicit AuditMonitor(ClientSurvey& survey, QObject* parent = nullptr);

    /// Nothing before the first audit, and after one that failed.
    const std::optional<audit::Report>& report() const { return m_report; }
    /// Why the last audit failed.
    const std::optional<Error>& problem() const { return m_problem; }

    /// Changes wait while it is not active, as it is at first.
    void setActive(bool isActive);
    /// For what no file shows: new calls, and the passing of time.
    void refresh();
    /// Saves the report as Markdown.
    void exportReport(const audit::Report& report, const QString& path, const Reply<>& reply);

signals:
    void changed();
    /// An audit has ended, and no other is due.
    void settled();

private:
    /// A greater need includes the lesser.
    enum class Need { None, CheckFiles, Audit };
    struct Auditor;
    struct Outcome;

    void request(Need need);
    void take(const Outcome& outcome);

    ClientSurvey& m_survey;
    Workspace& m_workspace;
    /// Only the work on Queue::Audit uses it.
    std::shared_ptr<Auditor> m_auditor;
    platform::PathWatcher m_watcher;
    QStringList m_watchedPaths;
    std::optional<audit::Report> m_report;
    std::optional<Error> m_problem;
    Need m_need = Need::Audit;
    bool m_isActive = false;
    bool m_isRunning = false;
};

} // namespace toolsluice::gui

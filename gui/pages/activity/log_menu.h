#pragma once

#include "core/store/log/log_export.h"
#include "core/store/log/log_query.h"
#include "gui/state/commands/log_commands.h"
#include "gui/state/commands/work_queues.h"
#include "gui/widgets/sheet.h"

#include <QMenu>

class QProgressBar;

namespace toolsluice::gui {

class Workspace;

/// Shows how far long work on the log has come. Closing it cancels the work.
class LogJobSheet : public Sheet {
    Q_OBJECT

public:
    LogJobSheet(const QString& title, const QString& objectName, const QString& status, QWidget* parent);

    /// The function may be called on any thread, and may outlive the sheet.
    store::LogProgress progress();
    void showEnd(const Result<QString>& outcome);

private:
    void showProgress(qint64 rowsDone, qint64 total);

    QLabel* m_status;
    QProgressBar* m_bar;
    QLabel* m_count;
    QPushButton* m_close;
    Cancellation m_work;
};

/// Exports and clears the log, and prunes and summarises it at the start and when its retention is changed.
class LogMenu : public QMenu {
    Q_OBJECT

public:
    /// `filter` gives the calls to export.
    LogMenu(Workspace& workspace, std::function<store::LogFilter()> filter, QWidget* parent);

signals:
    void rowsDeleted();

private:
    void chooseFile(store::ExportFormat format);

    void exportTo(const QString& path, store::ExportFormat format);
    void clearRows();
    void pruneIfChanged();

    Workspace& m_workspace;
    std::function<store::LogFilter()> m_filter;
    std::optional<std::pair<int, int>> m_prunedFor;
    Cancellation m_pruning;
};

} // namespace toolsluice::gui

#pragma once

#include "core/store/log/log_export.h"
#include "gui/state/commands/log_commands.h"

#include <QMenu>

namespace toolsluice::gui {

class Workspace;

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

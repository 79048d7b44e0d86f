#pragma once

#include "core/store/log/log_export.h"
#include "gui/state/store_thread.h"

#include <QMenu>

#include <atomic>

namespace toolsluice::gui {

class LogJobSheet;
class Workspace;

/// Exports and clears the log, and prunes and summarises it at the start and when its retention is changed.
class LogMenu : public QMenu {
    Q_OBJECT

public:
    /// `filter` gives the calls to export.
    LogMenu(Workspace& workspace, std::function<store::LogFilter()> filter, QWidget* parent);
    ~LogMenu() override;

signals:
    void rowsDeleted();

private:
    void chooseFile(store::ExportFormat format);
    store::LogProgress progressIn(LogJobSheet& sheet);
    void exportTo(const QString& path, store::ExportFormat format);
    void clearRows();
    void pruneIfChanged();

    Workspace& m_workspace;
    std::function<store::LogFilter()> m_filter;
    std::optional<std::pair<int, int>> m_prunedFor;
    std::atomic<bool> m_isClosing = false;
    /// Its own, since this work can take minutes.
    StoreThread m_thread;
};

} // namespace toolsluice::gui

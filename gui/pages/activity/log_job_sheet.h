#pragma once

#include "core/store/log/log_query.h"
#include "gui/state/commands/work_queues.h"
#include "gui/widgets/sheet.h"

class QProgressBar;

namespace toolsluice::gui {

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

} // namespace toolsluice::gui

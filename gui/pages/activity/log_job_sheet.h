#pragma once

#include "core/store/log/log_query.h"
#include "gui/widgets/sheet.h"

#include <atomic>
#include <memory>

class QProgressBar;

namespace toolsluice::gui {

/// Shows how far long work on the log has come. Closing it cancels the work.
class LogJobSheet : public Sheet {
    Q_OBJECT

public:
    LogJobSheet(const QString& title, const QString& objectName, const QString& status, QWidget* parent);
    ~LogJobSheet() override;

    /// For the work's own thread. It may outlive the sheet, but not `messenger`, which lives on the GUI
    /// thread.
    store::LogProgress progress(QObject& messenger);
    void showEnd(const Result<QString>& outcome);

private:
    void showProgress(qint64 rowsDone, qint64 total);

    QLabel* m_status;
    QProgressBar* m_bar;
    QLabel* m_count;
    QPushButton* m_close;
    std::shared_ptr<std::atomic<bool>> m_isCancelled = std::make_shared<std::atomic<bool>>(false);
};

} // namespace toolsluice::gui

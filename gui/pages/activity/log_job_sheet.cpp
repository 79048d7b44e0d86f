#include "gui/pages/activity/log_job_sheet.h"

#include <QBoxLayout>
#include <QCoreApplication>
#include <QLabel>
#include <QPointer>
#include <QProgressBar>
#include <QPushButton>

#include <algorithm>

namespace toolsluice::gui {

LogJobSheet::LogJobSheet(const QString& title, const QString& objectName, const QString& status,
                         QWidget* parent)
    : Sheet(title, objectName, parent), m_status(paragraph(status)), m_bar(makeBusyBar()),
      m_count(plainLabel({}, TextStyle::Caption)), m_close(addCancelButton(tr("Cancel"))) {
    m_bar->setAccessibleName(tr("Progress"));
    body()->addWidget(m_status);
    body()->addWidget(m_bar);
    body()->addWidget(m_count);
    connect(this, &QDialog::finished, this, [this] { m_work.cancel(); });
}

store::LogProgress LogJobSheet::progress() {
    return [sheet = QPointer(this), isCancelled = m_work.check()](qint64 rowsDone, qint64 total) {
        QMetaObject::invokeMethod(QCoreApplication::instance(), [sheet, rowsDone, total] {
            if (sheet) {
                sheet->showProgress(rowsDone, total);
            }
        });
        return !isCancelled();
    };
}

void LogJobSheet::showProgress(qint64 rowsDone, qint64 total) {
    m_bar->setRange(0, 100);
    m_bar->setValue(static_cast<int>(100 * rowsDone / std::max<qint64>(total, 1)));
    m_count->setText(tr("%L1 of %L2 calls").arg(rowsDone).arg(total));
}

void LogJobSheet::showEnd(const Result<QString>& outcome) {
    m_bar->hide();
    m_count->hide();
    m_close->setText(tr("Close"));
    if (!outcome) {
        setTone(m_status, Tone::Danger);
    }
    m_status->setText(outcome ? *outcome : outcome.error().message);
}

} // namespace toolsluice::gui

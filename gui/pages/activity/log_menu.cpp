#include "gui/pages/activity/log_menu.h"

#include "core/platform/paths.h"
#include "gui/state/workspace.h"
#include "gui/widgets/prompts.h"

#include <QBoxLayout>
#include <QCoreApplication>
#include <QDir>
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

LogMenu::LogMenu(Workspace& workspace, std::function<store::LogFilter()> filter, QWidget* parent)
    : QMenu(parent), m_workspace(workspace), m_filter(std::move(filter)) {
    addAction(tr("Export these calls as JSON Lines…"), this, [this] {
        chooseFile(store::ExportFormat::JsonLines);
    })->setObjectName("exportJsonLines");
    addAction(tr("Export these calls as CSV…"), this, [this] {
        chooseFile(store::ExportFormat::Csv);
    })->setObjectName("exportCsv");
    addSeparator();
    addAction(tr("Clear the log…"), this, [this] {
        ask(parentWidget(), tr("Clear the log?"),
            tr("Every logged call is deleted, whatever the filters show. This cannot be undone. "
               "Limits keep their totals."),
            {{tr("Clear the log"), "confirmClear", ButtonStyle::Danger, [this] { clearRows(); }}});
    })->setObjectName("clearLog");
    connect(&workspace, &Workspace::configChanged, this, &LogMenu::pruneIfChanged);
    pruneIfChanged();
}

void LogMenu::chooseFile(store::ExportFormat format) {
    const bool isCsv = format == store::ExportFormat::Csv;
    choosePath(parentWidget(),
               {PathKind::FileToSave, tr("Export calls"),
                QDir(platform::homeFolder()).filePath(isCsv ? "calls.csv" : "calls.jsonl"),
                isCsv ? tr("CSV (*.csv)") : tr("JSON Lines (*.jsonl)")},
               [this, format](const QString& path) { exportTo(path, format); });
}

void LogMenu::exportTo(const QString& path, store::ExportFormat format) {
    auto* sheet =
        new LogJobSheet(tr("Export calls"), "exportDialog", tr("Writing %1…").arg(path), parentWidget());
    sheet->open();
    const auto showEnd = [sheet, path](const Result<qint64>& written) {
        sheet->showEnd(written.map([&](qint64 count) {
            return tr("Wrote %1 to %2.").arg(count == 1 ? tr("1 call") : tr("%L1 calls").arg(count), path);
        }));
    };
    m_workspace.log().exportRows(m_filter(), format, path, sheet->progress(), {sheet, showEnd});
}

void LogMenu::clearRows() {
    auto* sheet = new LogJobSheet(tr("Clear the log"), "clearDialog",
                                  tr("Deleting calls, oldest first. Cancel keeps those that are left."),
                                  parentWidget());
    sheet->open();
    const auto finish = [this, shownIn = QPointer(sheet)](const Result<>& cleared) {
        emit rowsDeleted();
        if (shownIn && cleared) {
            shownIn->accept();
        } else if (shownIn) {
            shownIn->showEnd(failure(tr("The log was not fully cleared. %1").arg(cleared.error().message)));
        }
    };
    m_workspace.log().clear(sheet->progress(), {this, finish});
}

void LogMenu::pruneIfChanged() {
    const store::Settings& settings = m_workspace.config().settings;
    const std::pair retention(settings.retentionDays, settings.retentionMegabytes);
    if (std::exchange(m_prunedFor, retention) == retention) {
        return;
    }
    // The list reports a log that cannot be used.
    const auto finish = [this](const Result<qint64>& deleted) {
        if (deleted.value_or(0) > 0) {
            emit rowsDeleted();
        }
    };
    m_workspace.log().prune(m_pruning.check(), {this, finish});
}

} // namespace toolsluice::gui

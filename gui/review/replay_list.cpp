#include "gui/review/replay_list.h"

#include "core/base/text.h"
#include "gui/review/call_wording.h"
#include "gui/state/logged_call.h"
#include "gui/widgets/sheet.h"

#include <QHeaderView>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace toolsluice::gui {

namespace {

using policy::Verdict;

qlonglong countEnding(const ReplayList::Rows& rows, Verdict verdict) {
    return std::ranges::count_if(
        rows, [verdict](const store::ReplayedRow& each) { return each.after.verdict == verdict; });
}

QString replayVerdictWords(Verdict verdict) {
    return QStringList{ReplayList::tr("Allowed"), ReplayList::tr("Blocked"), ReplayList::tr("Asks you"),
                       ReplayList::tr("Cannot tell")}
        .value(static_cast<int>(verdict));
}

QString unjudgedSentence(const ReplayList::Rows& rows) {
    const qlonglong count = countEnding(rows, Verdict::Unknown);
    return count == 0 ? QString()
           : count == 1
               ? ReplayList::tr("1 call cannot be judged, since its arguments are masked or cut.")
               : ReplayList::tr("%L1 calls cannot be judged, since their arguments are masked or cut.")
                     .arg(count);
}

/// The colour is that of the change and not of the new result, so that a loosening never looks good.
QTreeWidgetItem* replayItem(const store::ReplayedRow& change, Instant now, bool namesServer) {
    const store::LogRow& row = change.row;
    const bool isOrdered = change.after.verdict != Verdict::Unknown && change.after.verdict != change.before;
    const QString result =
        change.after.verdict == change.before
            ? replayVerdictWords(change.before)
            : replayVerdictWords(change.before) + " → " + replayVerdictWords(change.after.verdict);
    const QString mark = change.isLooser() ? "▲ " : "▼ ";
    auto* item = new QTreeWidgetItem(
        {CallWording::moment(row.time, now), isOrdered ? mark + result : result,
         CallWording::subject(row) + (namesServer ? " → " + visibleText(row.server) : QString()),
         callSummary(row)});
    item->setData(0, Qt::UserRole, row.id);
    item->setFont(2, monoFont());
    item->setForeground(3, theme().muted);
    const Tone tone = change.isLooser() ? Tone::Warning : Tone::Good;
    item->setForeground(1, theme().colors(isOrdered ? tone : Tone::Neutral).text);
    for (int column = 0; column < item->columnCount(); ++column) {
        item->setToolTip(column,
                         plainToolTip(column == 1 ? visibleText(change.after.message) : item->text(column)));
    }
    return item;
}

} // namespace

QString ReplayList::summary(const Rows& rows, qint64 callCount) {
    if (rows.empty()) {
        return callCount == 1 ? tr("These changes make no difference to the last call.")
                              : tr("These changes make no difference to the last %L1 calls.").arg(callCount);
    }
    QStringList parts;
    for (const auto& [verdict, words] :
         {std::pair(Verdict::Allow, tr("%1 would now run")), std::pair(Verdict::Ask, tr("%1 would ask you")),
          std::pair(Verdict::Deny, tr("%1 would be blocked"))}) {
        if (const qlonglong count = countEnding(rows, verdict); count > 0) {
            parts << words.arg(callCount == 1 ? tr("The last call") : QLocale().toString(count));
        }
    }
    const QString list = QLocale(QLocale::English).createSeparatedList(parts);
    const QString sentence =
        callCount == 1 ? list + '.' : tr("Of the last %L1 calls, %2.").arg(callCount).arg(list);
    return ((parts.isEmpty() ? QString() : sentence) + ' ' + unjudgedSentence(rows)).trimmed();
}

QString ReplayList::looserSummary(const Rows& rows) {
    QStringList sentences;
    const qlonglong unasked = std::ranges::count_if(rows, [](const store::ReplayedRow& each) {
        return each.before == Verdict::Ask && each.after.verdict == Verdict::Allow;
    });
    if (const qlonglong count = countEnding(rows, Verdict::Allow) - unasked; count > 0) {
        sentences << (count == 1 ? tr("1 blocked call would have run.")
                                 : tr("%L1 blocked calls would have run.").arg(count));
    }
    if (unasked > 0) {
        sentences << (unasked == 1 ? tr("1 call would have run without asking.")
                                   : tr("%L1 calls would have run without asking.").arg(unasked));
    }
    if (const qlonglong count = countEnding(rows, Verdict::Ask); count > 0) {
        sentences << (count == 1 ? tr("1 blocked call would have asked you.")
                                 : tr("%L1 blocked calls would have asked you.").arg(count));
    }
    return (sentences << unjudgedSentence(rows)).join(' ').trimmed();
}

ReplayList::Rows ReplayList::onlyLooser(Rows rows) {
    std::erase_if(rows, [](const store::ReplayedRow& each) { return !each.isLooser(); });
    return rows;
}

void ReplayList::open(QWidget* parent, const QString& title, const QString& summary, const Rows& rows,
                      Instant now, const std::function<void(qint64)>& openRow) {
    auto* sheet = new Sheet(title, "replayDialog", parent, 860);
    auto* list = new QTreeWidget;
    list->setObjectName("replayList");
    list->setAccessibleName(title);
    list->setHeaderLabels({tr("Time"), tr("Result"), tr("Tool"), tr("Call")});
    list->setRootIsDecorated(false);
    list->setUniformRowHeights(true);
    list->setMinimumHeight(300);
    list->setStyleSheet("QTreeView::item { padding: 5px 8px 5px 2px; }");
    const bool namesServers = std::ranges::any_of(
        rows, [&](const store::ReplayedRow& each) { return each.row.server != rows.front().row.server; });
    for (const store::ReplayedRow& change : rows) {
        list->addTopLevelItem(replayItem(change, now, namesServers));
    }
    list->header()->setMaximumSectionSize(sheet->minimumWidth() / 3);
    list->header()->resizeSections(QHeaderView::ResizeToContents);
    sheet->body()->addWidget(paragraph(summary, TextStyle::Muted));
    sheet->body()->addWidget(list, 1);
    if (openRow) {
        list->setCurrentItem(list->topLevelItem(0));
        const auto openCurrent = [sheet, list, openRow] {
            const qint64 id = list->currentItem()->data(0, Qt::UserRole).toLongLong();
            sheet->accept();
            openRow(id);
        };
        QObject::connect(sheet->addButton(tr("Open in Activity"), "openReplayed"), &QPushButton::clicked,
                         sheet, openCurrent);
        QObject::connect(list, &QTreeWidget::itemActivated, sheet, openCurrent);
    }
    sheet->addCancelButton(tr("Close"));
    sheet->open();
}

} // namespace toolsluice::gui

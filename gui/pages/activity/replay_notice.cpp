#include "gui/pages/activity/replay_notice.h"

#include "core/base/text.h"
#include "gui/pages/activity/call_wording.h"
#include "gui/state/logged_call.h"
#include "gui/state/workspace.h"
#include "gui/widgets/sheet.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QTreeWidget>

namespace toolsluice::gui {

namespace {

constexpr int replayPauseMs = 250;

QString replayVerdictWords(policy::Verdict verdict) {
    return QStringList{ReplayNotice::tr("Allowed"), ReplayNotice::tr("Blocked"), ReplayNotice::tr("Asks you"),
                       ReplayNotice::tr("Cannot tell")}
        .value(static_cast<int>(verdict));
}

QTreeWidgetItem* replayItem(const store::ReplayedRow& change, Instant now, bool namesServer) {
    const store::LogRow& row = change.row;
    auto* item = new QTreeWidgetItem(
        {CallWording::moment(row.time, now),
         replayVerdictWords(change.before) + " → " + replayVerdictWords(change.after.verdict),
         CallWording::subject(row) + (namesServer ? " → " + visibleText(row.server) : QString()),
         callSummary(row)});
    item->setData(0, Qt::UserRole, row.id);
    item->setFont(2, monoFont());
    item->setForeground(3, theme().muted);
    constexpr std::array tones{Tone::Good, Tone::Danger, Tone::Warning, Tone::Neutral};
    item->setForeground(1, theme().colors(tones.at(static_cast<std::size_t>(change.after.verdict))).text);
    for (int column = 0; column < item->columnCount(); ++column) {
        item->setToolTip(column,
                         plainToolTip(column == 1 ? visibleText(change.after.message) : item->text(column)));
    }
    return item;
}

} // namespace

ReplayNotice::ReplayNotice(Workspace& workspace, QString server, QWidget* parent)
    : Banner(parent), m_workspace(workspace), m_server(std::move(server)),
      m_show(addButton(tr("Show them"), "showReplay", ButtonStyle::Link)) {
    setObjectName("replayNotice");
    m_pause.setSingleShot(true);
    m_pause.setInterval(replayPauseMs);
    connect(&m_pause, &QTimer::timeout, this, &ReplayNotice::replay);
    connect(m_show, &QPushButton::clicked, this, &ReplayNotice::listChanges);
    connect(&workspace.link(), &link::AppListener::logChanged, this, &ReplayNotice::replaySoon);
}

void ReplayNotice::follow(const QString& path, std::optional<policy::Policy> draft) {
    m_path = path;
    m_draft = std::move(draft);
    if (!m_draft) {
        hide();
    }
    replaySoon();
}

void ReplayNotice::replaySoon() {
    m_isStale = m_draft.has_value();
    if (m_isStale && !m_isReplaying && !m_pause.isActive()) {
        m_pause.start();
    }
}

void ReplayNotice::replay() {
    if (!m_draft) {
        return;
    }
    m_isStale = false;
    m_isReplaying = true;
    const auto finish = [this](const Result<store::LogReplay>& replayed) {
        m_isReplaying = false;
        if (m_draft) {
            present(replayed);
        }
        if (m_isStale) {
            replaySoon();
        }
    };
    m_workspace.log().replay(m_server, m_path, *m_draft, {this, finish});
}

void ReplayNotice::present(Result<store::LogReplay> replayed) {
    m_replay = replayed ? std::move(*replayed) : store::LogReplay();
    m_show->setVisible(!m_replay.changes.empty());
    if (!replayed) {
        showMessage(Tone::Danger,
                    tr("The logged calls cannot be replayed. %1").arg(replayed.error().message));
    } else if (m_replay.callCount == 0) {
        hide();
    } else {
        showMessage(m_replay.changes.empty() ? Tone::Neutral : Tone::Warning, summary());
    }
}

QString ReplayNotice::summary() const {
    const auto count = [this](policy::Verdict verdict) {
        return std::ranges::count_if(m_replay.changes, [&](const store::ReplayedRow& change) {
            return change.after.verdict == verdict;
        });
    };
    QStringList effects;
    for (const auto& [verdict, words] : {std::pair(policy::Verdict::Deny, tr("blocked %L1")),
                                         std::pair(policy::Verdict::Ask, tr("asked you about %L1")),
                                         std::pair(policy::Verdict::Allow, tr("allowed %L1"))}) {
        if (count(verdict) > 0) {
            effects << words.arg(count(verdict));
        }
    }
    const QString calls =
        m_replay.callCount == 1 ? tr("the last call") : tr("the last %L1 calls").arg(m_replay.callCount);
    QStringList sentences;
    if (!effects.isEmpty()) {
        sentences << tr("These changes would have %1 of %2.")
                         .arg(QLocale(QLocale::English).createSeparatedList(effects), calls);
    } else if (m_replay.changes.empty()) {
        sentences << tr("These changes would have made no difference to %1.").arg(calls);
    }
    if (const auto unjudged = count(policy::Verdict::Unknown); unjudged > 0) {
        const QString some = effects.isEmpty()
                                 ? tr("%1 of %2").arg(locale().toString(qlonglong{unjudged}), calls)
                                 : tr("%L1 more").arg(unjudged);
        sentences << tr("%1 could not be judged: arguments were masked or cut.").arg(some);
    }
    return sentences.join(' ');
}

void ReplayNotice::listChanges() {
    auto* sheet = new Sheet(tr("What the draft would have changed"), "replayDialog", window(), 860);
    auto* list = new QTreeWidget;
    list->setObjectName("replayList");
    list->setAccessibleName(tr("Calls whose result changes"));
    list->setHeaderLabels({tr("Time"), tr("Result"), tr("Tool"), tr("Call")});
    list->setRootIsDecorated(false);
    list->setUniformRowHeights(true);
    list->setMinimumHeight(300);
    list->setStyleSheet("QTreeView::item { padding: 5px 8px 5px 2px; }");
    for (const store::ReplayedRow& change : m_replay.changes) {
        list->addTopLevelItem(replayItem(change, m_workspace.now(), change.row.server != m_server));
    }
    list->header()->setMaximumSectionSize(sheet->minimumWidth() / 3);
    list->header()->resizeSections(QHeaderView::ResizeToContents);
    list->setCurrentItem(list->topLevelItem(0));
    sheet->body()->addWidget(paragraph(summary(), TextStyle::Muted));
    sheet->body()->addWidget(list, 1);

    const auto openRow = [this, sheet, list] {
        const qint64 id = list->currentItem()->data(0, Qt::UserRole).toLongLong();
        sheet->accept();
        emit rowRequested(id);
    };
    connect(sheet->addButton(tr("Open in Activity"), "openReplayed"), &QPushButton::clicked, this, openRow);
    connect(list, &QTreeWidget::itemActivated, this, openRow);
    sheet->addCancelButton(tr("Close"));
    sheet->open();
}

} // namespace toolsluice::gui

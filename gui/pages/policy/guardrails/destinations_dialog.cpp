#include "gui/pages/policy/guardrails/destinations_dialog.h"

#include "core/base/text.h"
#include "gui/pages/policy/guardrails/card_parts.h"
#include "gui/pages/policy/guardrails/policy_lists.h"
#include "gui/review/call_wording.h"
#include "gui/state/policy_draft.h"
#include "gui/state/workspace.h"
#include "gui/widgets/empty_state.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QTreeWidget>

namespace toolsluice::gui {

namespace {

enum DestinationColumn { EntryColumn, DestinationKindColumn, UsesColumn, LastUseColumn, DoubtColumn };

QString kindInWords(effects::DestinationKind kind) {
    return QStringList{DestinationsDialog::tr("Site"), DestinationsDialog::tr("Recipient"),
                       DestinationsDialog::tr("Account"), DestinationsDialog::tr("Repository"),
                       DestinationsDialog::tr("Link")}
        .at(static_cast<qsizetype>(kind));
}

QString doubtInWords(store::DestinationDoubt doubt) {
    return QStringList{DestinationsDialog::tr("Passed only in observe mode"),
                       DestinationsDialog::tr("The client may have refused it"),
                       DestinationsDialog::tr("Only in a link"), DestinationsDialog::tr("Used only once"),
                       DestinationsDialog::tr("Used in only one run")}
        .at(static_cast<qsizetype>(doubt));
}

} // namespace

DestinationsDialog::DestinationsDialog(const PolicyDraft& draft, QWidget* parent)
    : Sheet(tr("Trust destinations from the log"), "destinationsDialog", parent, 760), m_draft(draft),
      m_addsToEveryServer(belongsToEveryServer(draft, PolicyList::Trusted)),
      m_advice(paragraph({}, TextStyle::Muted)), m_list(new QTreeWidget), m_placeholder(new EmptyState),
      m_retry(m_placeholder->addButton(tr("Try again"), "retry")),
      m_limits(paragraph({}, TextStyle::Caption)), m_untick(addLink(tr("Untick all"), "untickAll")) {
    constexpr int listHeight = 280;
    m_advice->setText(
        tr("Allowed calls to %1 sent data to these destinations. Tick only those that you know: a "
           "planted instruction may have put one here.")
            .arg(draft.isForEveryServer() ? tr("all servers") : visibleText(draft.serverName())));
    m_limits->setObjectName("logLimits");
    setUpList();
    body()->addWidget(m_advice);
    m_list->setMinimumHeight(listHeight);
    m_placeholder->setFixedHeight(listHeight);
    body()->addWidget(m_list, 1);
    body()->addWidget(m_placeholder, 1);
    body()->addWidget(m_limits);
    addCancelButton(tr("Cancel"));
    m_add = addButton({}, "trustTicked", ButtonStyle::Primary);

    connect(m_retry, &QPushButton::clicked, this, &DestinationsDialog::readLog);
    connect(m_list, &QTreeWidget::itemChanged, this, &DestinationsDialog::countTicks);
    connect(m_untick, &QPushButton::clicked, this, [this] {
        for (int row = 0; row < m_list->topLevelItemCount(); ++row) {
            m_list->topLevelItem(row)->setCheckState(EntryColumn, Qt::Unchecked);
        }
    });
    connect(m_add, &QPushButton::clicked, this, [this] {
        accept();
        emit chosen(ticked());
    });
    readLog();
}

void DestinationsDialog::setUpList() {
    m_list->setObjectName("destinations");
    m_list->setAccessibleName(tr("Destinations, ticked if they are to be trusted"));
    m_list->setHeaderLabels({tr("Destination"), tr("Kind"), tr("Calls"), tr("Last used"), tr("Look twice")});
    m_list->setRootIsDecorated(false);
    m_list->setUniformRowHeights(true);
    // The end of a host says whose it is.
    m_list->setTextElideMode(Qt::ElideMiddle);
    m_list->header()->setStretchLastSection(false);
    m_list->header()->setSectionResizeMode(EntryColumn, QHeaderView::Stretch);
}

void DestinationsDialog::showList(bool isShown) {
    // If both were shown for a moment, the dialog would grow to hold them.
    m_placeholder->hide();
    for (QWidget* widget : QWidgetList{m_advice, m_list}) {
        widget->setVisible(isShown);
    }
    m_placeholder->setVisible(!isShown);
    countTicks();
}

void DestinationsDialog::readLog() {
    m_placeholder->setMessage({}, tr("Reading the log…"));
    m_placeholder->setBusy(true);
    m_retry->hide();
    m_limits->hide();
    showList(false);
    const auto take = [this](const Result<store::LoggedDestinations>& found) {
        m_placeholder->setBusy(false);
        if (found) {
            showFound(*found);
        } else {
            m_placeholder->setMessage(tr("The log could not be read"), found.error().message);
            m_retry->show();
        }
    };
    m_draft.workspace().log().readDestinations(
        {m_draft.isForEveryServer() ? std::nullopt : std::optional(m_draft.serverName())}, m_reading.check(),
        {this, take});
}

void DestinationsDialog::showFound(const store::LoggedDestinations& found) {
    constexpr qsizetype mostListed = 500;
    constexpr int columnGap = 16;
    QStringList entries;
    for (const store::LoggedDestination& each : found.destinations) {
        entries << each.entry;
    }
    entries = entriesIgnoredBy(m_draft, m_addsToEveryServer ? everyServerLayer(m_draft) : nullptr,
                               PolicyList::Trusted, entries);
    const QSet<QString> untrusted(entries.begin(), entries.end());
    QList<QTreeWidgetItem*> items;
    for (const store::LoggedDestination& each : found.destinations) {
        if (items.size() < mostListed && untrusted.contains(each.entry)) {
            items << makeItem(each);
        }
    }
    m_list->addTopLevelItems(items);
    for (const int column : {DestinationKindColumn, UsesColumn, LastUseColumn, DoubtColumn}) {
        m_list->resizeColumnToContents(column);
        m_list->setColumnWidth(column, m_list->columnWidth(column) + columnGap);
    }
    showLimits(found, entries.size() - items.size());
    showList(!items.isEmpty());
    if (items.isEmpty()) {
        showNone(found);
    } else {
        m_list->setCurrentItem(items.first());
        m_list->setFocus();
    }
}

void DestinationsDialog::showNone(const store::LoggedDestinations& found) {
    if (!found.destinations.empty()) {
        m_placeholder->setMessage(tr("Nothing to add"),
                                  tr("Every destination in the log is trusted already."));
    } else if (found.partlyReadCount > 0 && m_draft.workspace().config().settings.storesKeysOnly) {
        m_placeholder->setMessage(tr("The log keeps no values"),
                                  tr("Settings has it keep only the names of arguments, so it cannot say "
                                     "where data went. Type the destinations on the card instead."));
    } else {
        m_placeholder->setMessage(tr("The log shows no destination yet"),
                                  tr("No allowed call names a site, a recipient or a repository. Come back "
                                     "once your agents have worked, or type the destinations on the card."));
    }
}

void DestinationsDialog::showLimits(const store::LoggedDestinations& found, qsizetype unlistedCount) {
    QStringList lines;
    if (found.hasEarlierCalls) {
        lines << tr("Only the latest %L1 calls were read.").arg(found.callCount);
    }
    if (found.partlyReadCount == 1) {
        lines << tr("1 call has a masked, cut or unclear value, so a destination may be missing.");
    } else if (found.partlyReadCount > 1) {
        lines << tr("%L1 calls have masked, cut or unclear values, so destinations may be missing.")
                     .arg(found.partlyReadCount);
    }
    if (unlistedCount > 0) {
        lines << tr("Less used destinations that are not listed: %L1.").arg(unlistedCount);
    }
    showCardNote(m_limits, Tone::Neutral, lines.join(' '));
}

QTreeWidgetItem* DestinationsDialog::makeItem(const store::LoggedDestination& destination) const {
    auto* item = new QTreeWidgetItem({visibleText(destination.entry), kindInWords(destination.kind),
                                      QLocale().toString(destination.callCount),
                                      CallWording::moment(destination.lastUse, m_draft.workspace().now()),
                                      destination.doubt ? doubtInWords(*destination.doubt) : QString()});
    item->setData(EntryColumn, Qt::UserRole, destination.entry);
    item->setCheckState(EntryColumn, destination.doubt ? Qt::Unchecked : Qt::Checked);
    item->setFont(EntryColumn, monoFont());
    item->setSizeHint(EntryColumn, {0, fontMetrics().height() + 10});
    item->setToolTip(
        EntryColumn,
        plainToolTip(tr("%1, through %2").arg(item->text(EntryColumn), firstFew(destination.servers))));
    item->setForeground(DoubtColumn, theme().colors(Tone::Warning).text);
    return item;
}

QStringList DestinationsDialog::ticked() const {
    QStringList entries;
    for (int row = 0; row < m_list->topLevelItemCount(); ++row) {
        if (const QTreeWidgetItem* item = m_list->topLevelItem(row);
            item->checkState(EntryColumn) == Qt::Checked) {
            entries << item->data(EntryColumn, Qt::UserRole).toString();
        }
    }
    return entries;
}

void DestinationsDialog::countTicks() {
    const qsizetype count = ticked().size();
    m_add->setEnabled(count > 0);
    if (count == 0 && m_untick->hasFocus()) {
        m_list->setFocus();
    }
    m_untick->setVisible(count > 0);
    m_add->setText(
        count == 0
            ? tr("Add")
            : (m_addsToEveryServer ? tr("Add %L1 to Every server") : tr("Add %L1 to the draft")).arg(count));
}

} // namespace toolsluice::gui

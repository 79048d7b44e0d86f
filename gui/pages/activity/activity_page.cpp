#include "gui/pages/activity/activity_page.h"

#include "gui/approvals/waiting_banner.h"
#include "gui/pages/activity/call_chart.h"
#include "gui/pages/activity/call_list.h"
#include "gui/pages/activity/detail/amendments.h"
#include "gui/pages/activity/detail/call_detail.h"
#include "gui/pages/activity/filter_bar.h"
#include "gui/pages/activity/log_menu.h"
#include "gui/pages/activity/log_overview.h"
#include "gui/review/call_wording.h"
#include "gui/state/built_in.h"
#include "gui/state/workspace.h"
#include "gui/widgets/empty_state.h"

#include <QBoxLayout>
#include <QScrollBar>
#include <QShortcut>
#include <QSplitter>

namespace toolsluice::gui {

namespace {

constexpr int activityMargin = 18;
constexpr int narrowestCallList = 440;
constexpr int narrowestCallDetail = 280;

} // namespace

ActivityPage::ActivityPage(Workspace& workspace, QWidget* parent)
    : QWidget(parent), m_workspace(workspace), m_feed(new LogFeed(workspace, this)),
      m_overview(new LogOverview(workspace, this)), m_filters(new FilterBar),
      m_chart(new CallChart(workspace.clock())), m_list(new CallList(*m_feed)),
      m_detail(new CallDetail(workspace)), m_empty(new EmptyState),
      m_amendments(new AmendmentHistory(workspace)) {
    setObjectName("activityPage");
    // The list reads the feed until it is gone, and children are destroyed in order.
    m_feed->setParent(m_list);
    m_detailPanel = makeSurface(Surface::Panel);
    m_detailPanel->setMinimumWidth(narrowestCallDetail);
    auto* inside = new QVBoxLayout(m_detailPanel);
    inside->setContentsMargins(0, 0, 0, 0);
    inside->addWidget(m_detail);

    auto* splitter = new QSplitter;
    splitter->setChildrenCollapsible(false);
    splitter->setHandleWidth(1);
    splitter->addWidget(createListColumn());
    splitter->addWidget(m_detailPanel);
    splitter->setSizes({6400, 3600});

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(createHeader());
    column->addWidget(splitter, 1);
    column->addWidget(createFooter());
    connectParts();
    presentState();
}

QWidget* ActivityPage::createHeader() {
    auto* menu = new LogMenu(
        m_workspace, [this] { return filter(); }, this);
    connect(menu, &LogMenu::rowsDeleted, m_overview, &LogOverview::forgetNames);
    connect(menu, &LogMenu::rowsDeleted, this, &ActivityPage::showNewest);
    QPushButton* exportButton = makeButton(tr("Export"), "activityExport");
    exportButton->setMenu(menu);
    QLabel* title = plainLabel(tr("Activity"), TextStyle::Title);
    title->setMinimumHeight(exportButton->sizeHint().height());

    QFrame* header = makeSurface(Surface::Header);
    auto* row = new QHBoxLayout(header);
    row->setContentsMargins(activityMargin, 13, activityMargin, 13);
    row->setSpacing(12);
    row->addWidget(title, 0, Qt::AlignTop);
    row->addWidget(m_filters, 1);
    row->addWidget(exportButton, 0, Qt::AlignTop);
    return header;
}

QWidget* ActivityPage::createListColumn() {
    m_caption = new ElidedLabel(TextStyle::Caption);
    m_caption->setObjectName("chartCaption");
    m_clearPick = makeButton({}, "clearChartPick", ButtonStyle::Link);
    m_clearPick->setFont(smallFont());
    m_clearPick->hide();
    m_caption->setMinimumHeight(m_clearPick->sizeHint().height());
    auto* captions = new QHBoxLayout;
    captions->addWidget(m_caption, 1);
    captions->addWidget(m_clearPick);
    m_chartBox = new QWidget;
    auto* chartColumn = new QVBoxLayout(m_chartBox);
    chartColumn->setContentsMargins(0, 0, 0, 0);
    chartColumn->addLayout(captions);
    chartColumn->addWidget(m_chart);

    m_firstTestCall = m_empty->addButton(tr("Send a test call…"), "firstTestCall", ButtonStyle::Primary);
    m_clearFilters = m_empty->addButton(tr("Clear filters"), "clearFilters");
    m_retry = m_empty->addButton(tr("Try again"), "retryLog");
    m_empty->setObjectName("activityEmpty");
    m_listOrEmpty = new QStackedWidget;
    m_listOrEmpty->addWidget(m_list);
    m_listOrEmpty->addWidget(m_empty);

    auto* box = new QWidget;
    box->setMinimumWidth(narrowestCallList);
    auto* column = new QVBoxLayout(box);
    column->setContentsMargins(activityMargin, 12, activityMargin, 0);
    column->setSpacing(10);
    column->addWidget(new WaitingBanner(m_workspace));
    column->addWidget(m_amendments);
    column->addWidget(m_chartBox);
    column->addWidget(m_listOrEmpty, 1);
    return box;
}

QWidget* ActivityPage::createFooter() {
    m_status = new ElidedLabel(TextStyle::Caption);
    m_status->setObjectName("activityStatus");
    m_newest = makeButton(tr("↑ Show the newest"), "showNewest", ButtonStyle::Link);
    m_newest->setFont(smallFont());
    m_status->setMinimumHeight(m_newest->sizeHint().height());
    QPushButton* testCall = makeButton(tr("Send a test call…"), "activityTestCall", ButtonStyle::Link);
    connect(testCall, &QPushButton::clicked, this, &ActivityPage::testCallRequested);
    QFrame* footer = makeSurface(Surface::Footer);
    auto* row = new QHBoxLayout(footer);
    row->setContentsMargins(activityMargin, 4, activityMargin, 4);
    row->setSpacing(12);
    row->addWidget(m_status);
    row->addWidget(m_newest);
    row->addStretch();
    row->addWidget(testCall);
    return footer;
}

void ActivityPage::connectParts() {
    connect(m_filters, &FilterBar::spanChanged, m_chart, &CallChart::clearPick);
    connect(m_filters, &FilterBar::changed, this, &ActivityPage::showNewest);
    connect(m_chart, &CallChart::pickChanged, this, &ActivityPage::showNewest);
    connect(m_feed, &LogFeed::stateChanged, this, &ActivityPage::presentState);
    connect(m_overview, &LogOverview::counted, this, [this](const Histogram& histogram) {
        const store::LogCounts total = histogram.total();
        const QString period =
            histogram.span.label.isEmpty()
                ? CallWording::timeRange(histogram.start, histogram.barStart(histogram.span.barCount),
                                         m_workspace.now())
                : histogram.span.label;
        m_caption->setText(tr("%1: %2").arg(period, CallWording::counts(total.calls, total.blocked)));
        m_chart->setHistogram(histogram);
    });
    connect(m_overview, &LogOverview::namesListed, m_filters, &FilterBar::setNames);
    connect(m_list, &CallList::callChosen, this, [this](qint64 id) {
        m_detail->showCall(id);
        m_detail->setGroup(m_list->selectedGroup());
    });
    connect(m_list, &CallList::newestRequested, this, &ActivityPage::showNewest);
    connect(m_list->verticalScrollBar(), &QScrollBar::valueChanged, this, &ActivityPage::presentPosition);
    connect(m_detail, &CallDetail::ruleRequested, this, &ActivityPage::ruleRequested);
    connect(m_detail, &CallDetail::amended, m_amendments, &AmendmentHistory::record);
    connect(m_amendments, &AmendmentHistory::policyChanged, m_detail, &CallDetail::refresh);
    connect(&m_workspace, &Workspace::configChanged, this, &ActivityPage::presentState);

    connect(m_firstTestCall, &QPushButton::clicked, this, &ActivityPage::testCallRequested);
    connect(m_newest, &QPushButton::clicked, this, &ActivityPage::showNewest);
    connect(m_retry, &QPushButton::clicked, this, &ActivityPage::showNewest);
    connect(m_clearPick, &QPushButton::clicked, this, [this] {
        m_chart->clearPick();
        showNewest();
    });
    connect(m_clearFilters, &QPushButton::clicked, this, [this] {
        resetFilters();
        showNewest();
    });
    connect(new QShortcut(QKeySequence::Find, this), &QShortcut::activated, m_filters,
            &FilterBar::focusSearch);
}

void ActivityPage::showRow(qint64 id) {
    resetFilters();
    load(id);
    m_list->selectCall(id);
    m_detail->showCall(id);
}

QUndoStack* ActivityPage::undoStack() const {
    return m_amendments->undoStack();
}

void ActivityPage::showEvent(QShowEvent* /*event*/) {
    m_feed->setActive(true);
    m_overview->setActive(true);
    m_detail->refresh();
}

void ActivityPage::hideEvent(QHideEvent* /*event*/) {
    m_feed->setActive(false);
    m_overview->setActive(false);
}

store::LogFilter ActivityPage::filter() const {
    store::LogFilter chosen = m_filters->filter(m_workspace.now());
    if (const auto& range = m_chart->picked()) {
        chosen.since = range->since;
        chosen.until = range->until;
    }
    return chosen;
}

void ActivityPage::resetFilters() {
    m_filters->reset();
    m_chart->clearPick();
}

void ActivityPage::load(std::optional<qint64> fromId) {
    const std::optional<TimeRange>& range = m_chart->picked();
    m_clearPick->setVisible(range.has_value());
    if (range) {
        m_clearPick->setText(
            tr("Only %1 ✕").arg(CallWording::timeRange(range->since, range->until, m_workspace.now())));
    }
    m_feed->load(filter(), fromId);
    m_overview->load(filter(), m_filters->span());
}

/// Clears the selection too, since it would stop the list from following new calls.
void ActivityPage::showNewest() {
    m_list->selectCall(std::nullopt);
    m_detail->showNothing();
    load();
}

void ActivityPage::presentState() {
    const bool isFiltered = filter() != store::LogFilter{};
    const bool isLoading = m_feed->isLoading();
    const std::optional<Error>& error = m_feed->error();
    const bool isListed = m_feed->model().rowCount() > 0 && !error;
    const bool hasOnlyHooks =
        hasBuiltInServer(m_workspace.config()) && mcpServerNames(m_workspace.config()).isEmpty();
    if (error) {
        m_empty->setMessage(tr("The log cannot be read"), error->message);
    } else if (isLoading) {
        m_empty->setMessage(tr("Reading the log…"), {});
    } else if (isFiltered) {
        m_empty->setMessage(tr("No calls match"), tr("New calls that match will appear here."));
    } else if (hasOnlyHooks) {
        m_empty->setMessage(tr("No calls yet"),
                            tr("Every call that a hook judges appears here as it happens, "
                               "allowed or blocked. Give your agent something to do."));
    } else {
        m_empty->setMessage(
            tr("No calls yet"),
            tr("Every call that a client makes through Toolsluice appears here as it happens, "
               "allowed or blocked. To see one without a client, send a test call."));
    }
    m_retry->setVisible(error.has_value());
    m_clearFilters->setVisible(!error && !isLoading && isFiltered);
    m_firstTestCall->setVisible(!error && !isLoading && !isFiltered && !hasOnlyHooks);
    m_listOrEmpty->setCurrentIndex(isListed ? 0 : 1);
    m_chartBox->setVisible(isListed || (isFiltered && !error));
    m_detailPanel->setVisible(isListed || (isFiltered && !error));
    m_detail->setGroup(m_list->selectedGroup());
    presentPosition();
}

void ActivityPage::presentPosition() {
    const QString state = m_list->isAtTop() ? tr("Live") : tr("Holding your place");
    const store::Settings& settings = m_workspace.config().settings;
    m_status->setText(
        tr("%1 · kept for %2 · %3 · results are not stored, except errors")
            .arg(m_feed->isLoading() && !m_feed->error() ? tr("Reading…") : state,
                 settings.retentionDays == 1 ? tr("1 day") : tr("%L1 days").arg(settings.retentionDays),
                 settings.storesKeysOnly ? tr("only the names of arguments are stored")
                                         : tr("secrets are masked")));
    m_newest->setVisible(!m_list->isAtTop());
}

} // namespace toolsluice::gui

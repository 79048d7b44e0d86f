#include "gui/pages/clients/reach_view.h"

#include "core/base/text.h"
#include "core/store/config/grants.h"
#include "core/store/config/modes.h"
#include "gui/state/workspace.h"
#include "gui/widgets/banner.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/prompts.h"
#include "gui/widgets/risk_badge.h"

#include <QHeaderView>
#include <QPainter>
#include <QTableView>
#include <QVBoxLayout>

namespace toolsluice::gui {

namespace {

QTableView* makeReachTable(ReachModel* model) {
    auto* table = new QTableView;
    table->setObjectName("reachTable");
    table->setAccessibleName(ReachView::tr("Tools that agents can call"));
    table->setModel(model);
    table->setItemDelegateForColumn(ReachModel::RiskColumn, new ReachBadgeDelegate(table));
    table->setSelectionBehavior(QAbstractItemView::SelectRows);
    table->setSelectionMode(QAbstractItemView::SingleSelection);
    table->setShowGrid(false);
    table->setWordWrap(false);
    table->setTabKeyNavigation(false);
    table->verticalHeader()->hide();
    table->verticalHeader()->setDefaultSectionSize(table->fontMetrics().height() + 18);
    QHeaderView* header = table->horizontalHeader();
    header->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    header->setStretchLastSection(true);
    header->resizeSection(ReachModel::ToolColumn, 240);
    header->resizeSection(ReachModel::ServerColumn, 110);
    header->resizeSection(ReachModel::RiskColumn,
                          badgeSize(badgeLabel(risk::Category::Destructive)).width() + 20);
    return table;
}

} // namespace

void ReachModel::setRows(std::vector<ToolReach> rows) {
    beginResetModel();
    m_rows = std::move(rows);
    endResetModel();
}

int ReachModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

int ReachModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant ReachModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const ToolReach& row = m_rows.at(index.row());
    const QStringList cells{row.tool.name, row.server, badgeLabel(row.tool.category),
                            row.needsRule() ? tr("▲ No rule. %1").arg(row.access) : row.access};
    switch (role) {
    case Qt::DisplayRole:
        return visibleText(cells.at(index.column()));
    case Qt::ToolTipRole:
        return plainToolTip(cells.at(index.column()));
    case Qt::FontRole:
        return index.column() == ToolColumn ? monoFont() : QVariant();
    case Qt::ForegroundRole:
        return index.column() == AccessColumn && row.needsRule() ? theme().red.text : theme().text;
    default:
        return {};
    }
}

QVariant ReachModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole) {
        return {};
    }
    return QStringList{tr("Tool"), tr("Server"), tr("Risk"), tr("What each client may do")}.value(section);
}

void ReachBadgeDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                               const QModelIndex& index) const {
    if (option.state.testFlag(QStyle::State_Selected)) {
        painter->fillRect(option.rect, theme().selection);
    }
    const risk::Category category =
        static_cast<const ReachModel*>(index.model())->rows().at(index.row()).tool.category;
    paintBadge(*painter, option.rect.adjusted(4, 0, 0, 0), category, badgeLabel(category));
}

ReachView::ReachView(ClientSurvey& survey, FoundTools& tools, QWidget* parent)
    : QWidget(parent), m_survey(survey), m_tools(tools), m_model(new ReachModel(this)),
      m_summary(paragraph({}, TextStyle::Muted)), m_unlisted(new Banner),
      m_scan(m_unlisted->addButton(tr("List their tools…"), "scanUnlisted")),
      m_stop(m_unlisted->addButton(tr("Stop"), "stopScans")) {
    QTableView* table = makeReachTable(m_model);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(18, 14, 18, 0);
    column->setSpacing(10);
    column->addWidget(m_unlisted);
    column->addWidget(m_summary);
    column->addWidget(table, 1);

    connect(table, &QTableView::activated, this, [this](const QModelIndex& index) {
        const ToolReach row = m_model->rows().at(index.row());
        emit toolRequested(row.server, row.tool.name);
    });
    connect(m_scan, &QPushButton::clicked, this, &ReachView::askToScan);
    connect(m_stop, &QPushButton::clicked, &tools, &FoundTools::cancelScans);
    connect(&survey, &ClientSurvey::changed, this, &ReachView::refresh);
    connect(&survey.workspace(), &Workspace::configChanged, this, &ReachView::refresh);
    connect(&tools, &FoundTools::changed, this, &ReachView::refresh);
}

void ReachView::showEvent(QShowEvent* /*event*/) {
    refresh();
}

std::vector<SharedServer> ReachView::allServers() const {
    std::vector<SharedServer> servers = groupByServer(m_survey.files());
    for (const store::Server& added : m_survey.workspace().config().servers) {
        if (std::ranges::find(servers, added.name, &SharedServer::name) == servers.end()) {
            servers.push_back({added.name, {}});
        }
    }
    return servers;
}

ServerReach ReachView::reachOf(const SharedServer& server) const {
    const store::Config& config = m_survey.workspace().config();
    const FoundTools::Listing listing = m_tools.listingOf(server);
    ServerReach reach{.name = server.name, .tools = listing.badged, .definitions = listing.tools};
    if (config.findServer(server.name) != nullptr) {
        for (const CatalogTool& each : m_survey.workspace().catalog(server.name).tools()) {
            reach.definitions.push_back(each.tool);
        }
    }
    for (const SharedServer::Use& use : server.uses) {
        if (use.found.status == clients::Status::Unprotected) {
            reach.uncheckedClients << use.file.client->name;
        }
    }
    for (const store::Grant& grant : config.grantsOf(server.name)) {
        if (grant.isRevoked || reach.uncheckedClients.contains(grant.label)) {
            continue;
        }
        if (store::isObserving(grant, m_survey.workspace().now())) {
            reach.uncheckedClients << grant.label;
        } else {
            reach.policyPaths[grant.label] =
                store::policyPathFor(config, server.name, grant.label).value_or("");
        }
    }
    reach.uncheckedClients.removeDuplicates();
    return reach;
}

void ReachView::refresh() {
    if (!isVisible()) {
        return;
    }
    showUnlisted();
    std::vector<ServerReach> servers;
    std::ranges::transform(allServers(), std::back_inserter(servers),
                           [this](const SharedServer& server) { return reachOf(server); });
    m_survey.workspace().policies().readReach(
        servers, {this, [this](const std::vector<ToolReach>& rows) { showRows(rows); }});
}

void ReachView::showUnlisted() {
    QStringList names;
    bool isScanning = false;
    m_scannable.clear();
    for (const SharedServer& server : allServers()) {
        const FoundTools::State state = m_tools.listingOf(server).state;
        if (state == FoundTools::State::Ready) {
            continue;
        }
        names << (state == FoundTools::State::Failed ? tr("%1 (did not start)").arg(server.name)
                                                     : server.name);
        isScanning = isScanning || state == FoundTools::State::Scanning;
        if (FoundTools::canScan(server)) {
            m_scannable.push_back(server);
        }
    }
    m_unlisted->showMessage(Tone::Warning, (isScanning ? tr("Listing the tools of %1…")
                                                       : tr("The tools of %1 are not known yet."))
                                               .arg(names.join(", ")));
    m_unlisted->setVisible(!names.isEmpty());
    m_scan->setVisible(!isScanning && !m_scannable.empty());
    m_stop->setVisible(isScanning);
}

void ReachView::showRows(std::vector<ToolReach> rows) {
    const auto open = std::ranges::count_if(rows, &ToolReach::needsRule);
    m_summary->setText(
        rows.empty() ? tr("No tools are known yet. Add or protect a server to see what your agents can do.")
        : open == 0  ? tr("Tools: %L1. A rule covers every risky one.").arg(rows.size())
                     : tr("Tools: %L1. Risky ones that no rule covers: %L2, listed first. Double-click "
                           "one to give it a rule.")
                          .arg(rows.size())
                          .arg(open));
    m_model->setRows(std::move(rows));
}

void ReachView::askToScan() {
    QStringList lines;
    for (const SharedServer& server : m_scannable) {
        lines << mcp::displayText(server.resolved()->source);
    }
    const auto scanAll = [this, servers = m_scannable] {
        std::ranges::for_each(servers, [this](const SharedServer& server) { m_tools.scan(server); });
    };
    ask(this, tr("Start these servers?"),
        tr("Each is started as its client would start it, asked for its tools, and stopped.\n\n%1")
            .arg(lines.join('\n')),
        {{tr("Start and list"), "startScans", ButtonStyle::Primary, scanAll}});
}

} // namespace toolsluice::gui

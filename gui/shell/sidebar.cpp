#include "gui/shell/sidebar.h"

#include "core/base/text.h"
#include "core/store/secrets/sign_in_record.h"
#include "gui/shell/gateway_card.h"
#include "gui/state/built_in.h"
#include "gui/state/workspace.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/theme.h"

#include <QBoxLayout>
#include <QPainter>
#include <QScrollArea>

namespace toolsluice::gui {

namespace {

constexpr int sidebarWidth = 210;
constexpr int rowIndent = 8;

QLabel* sidebarHeading(const QString& text) {
    QLabel* heading = plainLabel(text, TextStyle::Section);
    heading->setContentsMargins(rowIndent, 16, 0, 5);
    heading->setIndent(0);
    return heading;
}

QStringList namesOf(const std::vector<store::Server>& servers) {
    QStringList names;
    for (const store::Server& server : servers) {
        names << server.name;
    }
    return names;
}

QString catalogStatus(const ToolCatalog& catalog) {
    switch (catalog.state()) {
    case ToolCatalog::State::Scanning:
        return Sidebar::tr("Scanning…");
    case ToolCatalog::State::Failed:
        return Sidebar::tr("Failed");
    case ToolCatalog::State::Ready:
        if (!catalog.unreviewed().changes.empty()) {
            return Sidebar::tr("%L1 changed").arg(catalog.unreviewed().changes.size());
        }
        return catalog.tools().size() == 1 ? Sidebar::tr("1 tool")
                                           : Sidebar::tr("%L1 tools").arg(catalog.tools().size());
    case ToolCatalog::State::Loading:
    case ToolCatalog::State::Unknown:
        break;
    }
    return {};
}

} // namespace

NavButton::NavButton(QString name, const QString& objectName, QWidget* parent)
    : QAbstractButton(parent), m_name(std::move(name)) {
    setObjectName(objectName);
    setAccessibleName(m_name);
    setCheckable(true);
    setFocusPolicy(Qt::TabFocus);
    setAttribute(Qt::WA_Hover);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

void NavButton::setStatus(const QString& status) {
    m_status = status;
    setAccessibleDescription(status);
    update();
}

QSize NavButton::sizeHint() const {
    return {0, fontMetrics().height() + 14};
}

void NavButton::paintEvent(QPaintEvent* /*event*/) {
    constexpr int padding = 8;
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(hasFocus() ? QPen(theme().focus(), 2) : QPen(Qt::NoPen));
    painter.setBrush(isChecked() ? theme().blue.fill : underMouse() ? theme().line : QColor(Qt::transparent));
    painter.drawRoundedRect(QRectF(rect()).adjusted(1, 1, -1, -1), 6, 6);

    QRect area = rect().adjusted(padding, 0, -padding, 0);
    painter.setFont(smallFont());
    painter.setPen(isChecked() ? theme().text : theme().muted);
    painter.drawText(area, Qt::AlignRight | Qt::AlignVCenter, m_status);
    area.setRight(area.right() - painter.fontMetrics().horizontalAdvance(m_status) - padding);

    painter.setFont(isChecked() ? semibold(font()) : font());
    painter.setPen(theme().text);
    painter.drawText(area, Qt::AlignVCenter,
                     painter.fontMetrics().elidedText(m_name, Qt::ElideMiddle, area.width()));
}

Sidebar::Sidebar(Workspace& workspace, GatewayController& gateway, QWidget* parent)
    : QFrame(parent), m_workspace(workspace), m_overview(new NavButton(tr("Overview"), "navOverview")),
      m_activity(new NavButton(tr("Activity"), "navActivity")),
      m_clients(new NavButton(tr("Clients"), "navClients")),
      m_everyServer(new NavButton(tr("Every server"), "navEveryServer")), m_serverRows(new QVBoxLayout),
      m_builtInRows(new QVBoxLayout), m_unregisteredHeading(sidebarHeading(tr("Seen running"))),
      m_unregisteredRows(new QVBoxLayout) {
    setProperty("surface", "sidebar");
    setFixedWidth(sidebarWidth);
    QLabel* title = plainLabel("Toolsluice", TextStyle::Title);
    title->setContentsMargins(rowIndent, 8, 0, 10);
    title->setIndent(0);
    auto* card = new GatewayCard(workspace, gateway);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(10, 10, 10, 12);
    column->addWidget(title);
    column->addWidget(makeNavigation(), 1);
    column->addWidget(card);

    connect(m_overview, &NavButton::clicked, this, &Sidebar::overviewChosen);
    connect(m_activity, &NavButton::clicked, this, &Sidebar::activityChosen);
    connect(m_clients, &NavButton::clicked, this, &Sidebar::clientsChosen);
    connect(m_everyServer, &NavButton::clicked, this, &Sidebar::everyServerChosen);
    connect(card, &GatewayCard::portChangeRequested, this, &Sidebar::portChangeRequested);
    connect(&workspace, &Workspace::configChanged, this, &Sidebar::listServers);
    connect(&workspace, &Workspace::configChanged, this, &Sidebar::listUnregistered);
    connect(&workspace.link(), &link::AppListener::callBlocked, this, [this](const link::BlockedCall& call) {
        setUnseenBlocks(m_activity->isChecked() ? 0 : m_unseenBlocks + call.count);
    });
    auto* signIns = new platform::PathWatcher(this);
    signIns->watch(store::signInsFolder(workspace.home()));
    connect(signIns, &platform::PathWatcher::mayHaveChanged, this, [this] {
        for (const QString& name : m_servers.keys()) {
            showServerStatus(name);
        }
    });
    listServers();
    listUnregistered();
}

QWidget* Sidebar::makeNavigation() {
    QPushButton* add = makeButton(tr("+ Add server"), "addServer", ButtonStyle::Link);
    connect(add, &QPushButton::clicked, this, &Sidebar::addServerRequested);
    auto* addRow = new QHBoxLayout;
    addRow->setContentsMargins(rowIndent - 1, 5, 0, 5);
    addRow->addWidget(add, 0, Qt::AlignLeft);

    auto* rows = new QWidget;
    auto* column = new QVBoxLayout(rows);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(m_overview);
    column->addWidget(m_activity);
    column->addWidget(m_clients);
    column->addWidget(sidebarHeading(tr("Policies")));
    column->addWidget(m_everyServer);
    column->addLayout(m_serverRows);
    column->addLayout(m_builtInRows);
    column->addLayout(addRow);
    column->addWidget(m_unregisteredHeading);
    column->addLayout(m_unregisteredRows);
    column->addStretch();

    auto* scroller = new QScrollArea;
    scroller->setWidget(rows);
    scroller->setWidgetResizable(true);
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    return scroller;
}

void Sidebar::listServers() {
    const QStringList names = namesOf(m_workspace.config().servers);
    for (const QString& gone : m_servers.keys()) {
        if (!names.contains(gone)) {
            delete m_servers.take(gone);
            m_drafts.remove(gone);
        }
    }
    for (const QString& name : names) {
        if (m_servers.contains(name)) {
            continue;
        }
        const std::optional<QString> client = builtInClientName(m_workspace.config(), name);
        auto* row = new NavButton(visibleText(client.value_or(name)), "navServer:" + name);
        if (client) {
            row->setAccessibleName(tr("Built-in tools of %1").arg(visibleText(*client)));
            row->setToolTip(plainToolTip(visibleText(name)));
        }
        m_servers[name] = row;
        (client ? m_builtInRows : m_serverRows)->addWidget(row);
        const auto showStatus = [this, name] { showServerStatus(name); };
        connect(row, &NavButton::clicked, this, [this, name] { emit serverChosen(name); });
        connect(&m_workspace.catalog(name), &ToolCatalog::stateChanged, row, showStatus);
        connect(&m_workspace.catalog(name), &ToolCatalog::toolsChanged, row, showStatus);
        showStatus();
    }
}

void Sidebar::listUnregistered() {
    const QStringList names = namesOf(m_workspace.config().unregistered);
    m_unregisteredHeading->setVisible(!names.isEmpty());
    if (std::exchange(m_unregistered, names) == names) {
        return;
    }
    while (m_unregisteredRows->count() > 0) {
        delete m_unregisteredRows->itemAt(0)->widget();
    }
    for (const QString& name : names) {
        auto* row = new NavButton(visibleText(name), "navUnregistered:" + name);
        row->setStatus(tr("Add…"));
        m_unregisteredRows->addWidget(row);
        connect(row, &NavButton::clicked, this, [this, name] { emit unregisteredChosen(name); });
    }
}

void Sidebar::showServerStatus(const QString& name) {
    NavButton* row = m_servers.value(name);
    const store::Server* server = m_workspace.config().findServer(name);
    if (row == nullptr || server == nullptr) {
        return;
    }
    if (m_workspace.servers().needsSignIn(server->source)) {
        row->setStatus(tr("Sign in"));
    } else if (m_drafts.contains(name)) {
        row->setStatus(tr("Draft"));
    } else if (server->builtIn) {
        const QString hookState = m_hookStates.value(name, m_otherHookState);
        row->setStatus(hookState.isEmpty() ? tr("built-in") : hookState);
    } else {
        row->setStatus(catalogStatus(m_workspace.catalog(name)));
    }
}

void Sidebar::setHookStates(const QMap<QString, QString>& states, const QString& otherwise) {
    m_hookStates = states;
    m_otherHookState = otherwise;
    for (const QString& name : m_servers.keys()) {
        showServerStatus(name);
    }
}

void Sidebar::setUnseenBlocks(int count) {
    m_unseenBlocks = count;
    m_activity->setStatus(count > 0 ? tr("%L1 blocked").arg(count) : QString());
}

QList<NavButton*> Sidebar::pageRows() const {
    QList<NavButton*> rows{m_overview, m_activity, m_clients, m_everyServer};
    for (const QVBoxLayout* group : {m_serverRows, m_builtInRows}) {
        for (int index = 0; index < group->count(); ++index) {
            rows << static_cast<NavButton*>(group->itemAt(index)->widget());
        }
    }
    return rows;
}

void Sidebar::turnPage(int steps) {
    const QList<NavButton*> rows = pageRows();
    const auto marked = std::ranges::find_if(rows, &NavButton::isChecked);
    rows[marked == rows.end() ? 0 : (marked - rows.begin() + steps + rows.size()) % rows.size()]->click();
}

void Sidebar::mark(const NavButton* chosen) {
    for (NavButton* row : pageRows()) {
        row->setChecked(row == chosen);
    }
    emit currentPageChanged();
}

void Sidebar::markOverview() {
    mark(m_overview);
}

void Sidebar::setOverviewStatus(const QString& status) {
    m_overview->setStatus(status);
}

void Sidebar::markActivity() {
    mark(m_activity);
    setUnseenBlocks(0);
}

void Sidebar::markClients() {
    mark(m_clients);
}

void Sidebar::setClientsStatus(const QString& status) {
    m_clients->setStatus(status);
}

void Sidebar::markServer(const QString& name) {
    mark(m_servers.value(name));
}

void Sidebar::markEveryServer() {
    mark(m_everyServer);
}

void Sidebar::setHasDraft(const QString& server, bool hasDraft) {
    if (server.isEmpty()) {
        m_everyServer->setStatus(hasDraft ? tr("Draft") : QString());
    } else if (hasDraft) {
        m_drafts.insert(server);
    } else {
        m_drafts.remove(server);
    }
    showServerStatus(server);
}

} // namespace toolsluice::gui

#include "gui/shell/tray.h"

#include "core/audit/temporary_states.h"
#include "core/base/text.h"
#include "core/http/availability.h"
#include "core/platform/autostart.h"
#include "core/policy/explain/decisions.h"
#include "gui/approvals/flow_wording.h"
#include "gui/state/built_in.h"
#include "gui/state/gateway_controller.h"
#include "gui/state/workspace.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/icons.h"
#include "gui/widgets/risk_badge.h"

#include <algorithm>

namespace toolsluice::gui {

namespace {

constexpr qsizetype longestMenuText = 70;
constexpr qsizetype longestNoticeText = 240;
constexpr qsizetype mostListedSessions = 6;
constexpr std::size_t mostListedHolds = 5;

QIcon trayIconFor(Tray::State state) {
    const QStringList names{"running", "stopped", "blocked", "failed", "waiting", "closed", "observing"};
    return iconNamed("tray-" + names.at(int(state)));
}

QString trayMenuText(const QString& text) {
    return withoutMnemonics(shortened(visibleText(text), longestMenuText));
}

/// Some desktops read a notice as markup and others would show escapes, so similar characters replace <, >
/// and &.
QString trayNoticeText(const QString& text) {
    return shortened(visibleText(text, LineBreaks::Keep), longestNoticeText)
        .replace(u'<', u'‹')
        .replace(u'>', u'›')
        .replace(u'&', u'＆');
}

QAction* addTrayItem(QMenu& menu, const QString& text, const QString& objectName) {
    QAction* action = menu.addAction(trayMenuText(text));
    action->setObjectName(objectName);
    return action;
}

void addTrayLabel(QMenu& menu, const QString& text, const QString& objectName) {
    addTrayItem(menu, text, objectName)->setEnabled(false);
}

} // namespace

Tray::Tray(Workspace& workspace, GatewayController& gateway, QObject* parent)
    : QObject(parent), m_workspace(workspace), m_gateway(gateway), m_modes(workspace), m_passes(workspace) {
    m_menu.setObjectName("trayMenu");
    m_menu.setAccessibleName(tr("Toolsluice"));
    m_refill.setSingleShot(true);
    connect(&m_refill, &QTimer::timeout, this, [this] {
        if (!m_menu.isVisible()) {
            fillMenu();
        }
    });
    connect(&m_menu, &QMenu::aboutToShow, this, &Tray::fillMenu);
    connect(&m_menu, &QMenu::aboutToHide, this, &Tray::markBlocksSeen);
    connect(&m_notices, &DesktopNotices::clicked, this, &Tray::openRow);
    connect(&m_host, &TrayHost::ready, this, &Tray::makeIcon);
    connect(&m_host, &TrayHost::ready, this, &Tray::appeared);
    connect(&gateway, &GatewayController::stateChanged, this, &Tray::noteEndpoint);
    connect(&workspace, &Workspace::configChanged, this, &Tray::refresh);
    connect(&workspace.link(), &link::AppListener::liveSessionsChanged, this, &Tray::refresh);
    connect(&workspace.link(), &link::AppListener::callBlocked, this, &Tray::noteBlock);
    connect(&workspace.link(), &link::AppListener::callHeld, this, &Tray::noteHold);
    connect(&workspace.link(), &link::AppListener::heldCallsChanged, this, &Tray::refresh);
    connect(&m_modes, &Modes::changed, this, &Tray::refresh);
    connect(&m_passes, &Passes::changed, this, &Tray::refresh);
    if (m_host.isReady()) {
        makeIcon();
    }
}

void Tray::makeIcon() {
    m_icon = std::make_unique<QSystemTrayIcon>();
    connect(m_icon.get(), &QSystemTrayIcon::messageClicked, this, [this] {
        if (m_noticeRowId) {
            openRow(*m_noticeRowId);
        }
    });
    connect(m_icon.get(), &QSystemTrayIcon::activated, this,
            [this](QSystemTrayIcon::ActivationReason reason) {
                if (reason != QSystemTrayIcon::Trigger) {
                    return;
                }
                if (const auto& held = m_workspace.link().heldCalls(); !held.empty()) {
                    openRow(held.front().logRowId);
                } else {
                    openRow(m_unseenBlocks > 0 ? m_blocks.calls().front().logRowId : 0);
                }
            });
    refresh();
    m_icon->setContextMenu(&m_menu);
    m_icon->show();
}

Tray::State Tray::state() const {
    if (!m_workspace.link().heldCalls().empty()) {
        return State::Waiting;
    }
    if (m_modes.blocksAll()) {
        return State::Closed;
    }
    if (m_modes.isObserving()) {
        return State::Observing;
    }
    if (m_gateway.state() == GatewayController::State::Failed) {
        return State::Failed;
    }
    if (m_unseenBlocks > 0) {
        return State::Blocked;
    }
    return m_gateway.state() == GatewayController::State::Running || http::whyNoServer() ? State::Running
                                                                                         : State::Stopped;
}

void Tray::markBlocksSeen() {
    if (std::exchange(m_unseenBlocks, 0) > 0) {
        refresh();
    }
}

void Tray::showNotice(const QString& title, const QString& text, qint64 logRowId) {
    m_noticeRowId.reset();
    m_notices.show(trayNoticeText(title), trayNoticeText(text), logRowId, [this, title, text, logRowId] {
        m_noticeRowId = logRowId;
        if (isAvailable()) {
            m_icon->showMessage(trayNoticeText(title), trayNoticeText(text), m_icon->icon());
        }
    });
    emit noticeShown(trayNoticeText(title), trayNoticeText(text));
}

void Tray::announce(const QString& title, const QString& text, qint64 logRowId) {
    if (m_workspace.config().settings.showsNotices) {
        showNotice(title, text, logRowId);
    }
}

void Tray::noteHold(const link::HeldCall& call) {
    if (!m_holds.add({.server = call.server, .grant = call.grant, .tool = call.tool}, m_workspace.now())) {
        return;
    }
    // Desktops keep a history of notices, so this one has the arguments as the log does: masked.
    const auto show = [this, call](const std::optional<store::LogRow>& row) {
        if (call.flow) {
            announce(FlowWording::request(call, *call.flow),
                     tr("%1 · %2\n%3")
                         .arg(call.server, shortened(visibleText(call.tool), longestMenuText),
                              FlowWording::reading(call.flow->reading, m_workspace.now())),
                     call.logRowId);
            return;
        }
        announce(tr("Allow %1?").arg(shortened(visibleText(call.tool), longestMenuText)),
                 tr("%1 → %2 · %3\n%4")
                     .arg(call.grant, call.server, badgeLabel(call.category),
                          row ? toQString(row->arguments) : QString()),
                 call.logRowId);
    };
    m_workspace.log().readRow(call.logRowId, {this, show});
}

void Tray::noteBlock(const link::BlockedCall& call) {
    m_unseenBlocks += std::max(1, call.count);
    const bool deservesNotice = m_blocks.add(call, m_workspace.now());
    refresh();
    if (deservesNotice) {
        // The message of flows speaks to the agent, as "you".
        const QString why = policy::isRuleOfFlows(call.rule)
                                ? tr("The agent had read untrusted content, and this call "
                                     "could send data somewhere new or do harm.")
                                : call.message;
        announce(tr("Blocked %1").arg(shortened(visibleText(call.tool), longestMenuText)),
                 tr("%1 → %2\n%3").arg(call.grant, call.server, why), call.logRowId);
    }
}

void Tray::noteEndpoint() {
    refresh();
    if (m_gateway.state() == GatewayController::State::Failed) {
        showNotice(tr("The gateway could not start"), m_gateway.failure().message);
    }
}

void Tray::openRow(qint64 id) {
    if (m_workspace.link().findHeldCall(id) != nullptr) {
        emit reviewRequested(id);
        return;
    }
    markBlocksSeen();
    if (id == 0) {
        emit openRequested();
    } else {
        emit rowRequested(id);
    }
}

void Tray::refresh() {
    if (!m_icon) {
        return;
    }
    if (std::exchange(m_shownState, state()) != state()) {
        m_icon->setIcon(trayIconFor(state()));
    }
    QStringList lines{tr("Toolsluice"), endpointStatus(), sessionStatus(stdioSessions().size())};
    lines += modeStatus();
    if (!m_workspace.link().heldCalls().empty()) {
        lines.append(waitingStatus());
    }
    if (m_unseenBlocks > 0) {
        lines.append(m_unseenBlocks == 1 ? tr("1 new blocked call")
                                         : tr("%L1 new blocked calls").arg(m_unseenBlocks));
    }
    m_icon->setToolTip(lines.join('\n'));
    m_refill.start();
}

/// Some desktops read the tooltip as markup, so these lines hold no names.
QStringList Tray::modeStatus() const {
    QStringList lines;
    if (m_modes.blocksAll()) {
        lines << tr("All calls are blocked");
    }
    if (m_modes.isObserving()) {
        lines << tr("Observing: a policy is not fully enforced");
    }
    if (const std::size_t count = m_passes.all().size(); count > 0) {
        lines << (count == 1 ? tr("1 pass is in force") : tr("%L1 passes are in force").arg(count));
    }
    return lines;
}

QString Tray::waitingStatus() const {
    const std::size_t count = m_workspace.link().heldCalls().size();
    return count == 1 ? tr("1 call is waiting for you") : tr("%L1 calls are waiting for you").arg(count);
}

QString Tray::endpointStatus() const {
    if (http::whyNoServer()) {
        return tr("This build has no HTTP endpoint");
    }
    switch (m_gateway.state()) {
    case GatewayController::State::Running:
        return tr("Gateway running on 127.0.0.1:%1").arg(m_gateway.port());
    case GatewayController::State::Starting:
        return tr("Gateway starting…");
    case GatewayController::State::Stopped:
        return tr("HTTP gateway stopped");
    case GatewayController::State::Failed:
        break;
    }
    const bool isBusy = m_gateway.failure().kind == gateway::ListenError::Kind::PortBusy;
    return (isBusy ? tr("Port %1 is in use by another program") : tr("The gateway cannot use port %1"))
        .arg(m_gateway.port());
}

QString Tray::sessionStatus(qsizetype count) const {
    if (count == 0) {
        return tr("No live stdio sessions");
    }
    return count == 1 ? tr("1 live stdio session") : tr("%L1 live stdio sessions").arg(count);
}

QStringList Tray::stdioSessions() const {
    QStringList names;
    for (const link::LiveSession& session : m_workspace.link().liveSessions()) {
        if (session.front == link::Front::Stdio) {
            names.append(session.grant + " → " + session.server);
        }
    }
    names.sort();
    return names;
}

void Tray::fillMenu() {
    m_refill.stop();
    m_menu.clear();
    qDeleteAll(m_menu.findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
    connect(addTrayItem(m_menu, tr("Open Toolsluice"), "trayOpen"), &QAction::triggered, this,
            [this] { openRow(0); });
    addWaitingItems();
    m_menu.addSeparator();
    addModeItems();
    addPassItems();
    m_menu.addSeparator();
    addEndpointItems();
    addClientConfigItems();
    m_menu.addSeparator();
    addSessionItems();
    addBlockItems();
    m_menu.addSeparator();
    addLoginItem();
    connect(addTrayItem(m_menu, tr("Quit"), "trayQuit"), &QAction::triggered, this, &Tray::quitRequested);
}

void Tray::addWaitingItems() {
    const std::vector<link::HeldCall>& held = m_workspace.link().heldCalls();
    if (held.empty()) {
        return;
    }
    m_menu.addSeparator();
    addTrayLabel(m_menu, waitingStatus(), "trayWaiting");
    for (std::size_t i = 0; i < std::min(held.size(), mostListedHolds); ++i) {
        const link::HeldCall& call = held[i];
        const QString text = call.flow
                                 ? tr("◔ %1").arg(FlowWording::request(call, *call.flow))
                                 : tr("◔ %1 · %2").arg(shortened(call.tool, longestMenuText / 2), call.grant);
        connect(addTrayItem(m_menu, text, "trayHeldCall"), &QAction::triggered, this,
                [this, id = call.logRowId] { openRow(id); });
    }
}

void Tray::addModeItems() {
    QAction* blockAll = addTrayItem(m_menu, tr("Block all calls"), "trayBlockAll");
    blockAll->setCheckable(true);
    blockAll->setChecked(m_modes.blocksAll());
    connect(blockAll, &QAction::triggered, &m_modes, &Modes::setBlocksAll);
    for (const Observation& observation : m_modes.observations()) {
        if (observation.isOn) {
            const QString text = tr("Stop observing %1 on %2").arg(observation.grant, observation.server);
            connect(addTrayItem(m_menu, text, "trayStopObserving"), &QAction::triggered, this,
                    [this, observation] { m_modes.stop(observation); });
        }
    }
}

void Tray::addPassItems() {
    for (const store::StandingPass& pass : m_passes.all()) {
        constexpr qsizetype longestPassText = 110;
        const QString text = tr("End now: %1, until %2")
                                 .arg(shortened(audit::describePass(pass), longestPassText),
                                      localTime(pass.expiry).toString("HH:mm"));
        QAction* action = m_menu.addAction(withoutMnemonics(visibleText(text)), this,
                                           [this, pass] { m_workspace.log().endPass(pass); });
        action->setObjectName("trayEndPass");
    }
}

void Tray::addLoginItem() {
    QAction* atLogin = addTrayItem(m_menu, tr("Start at login"), "trayStartAtLogin");
    atLogin->setCheckable(true);
    atLogin->setChecked(platform::startsAtLogin());
    connect(atLogin, &QAction::triggered, this, [this](bool isWanted) {
        if (const Result<> set = platform::setStartsAtLogin(isWanted, m_workspace.home().clientArguments());
            !set) {
            showNotice(tr("Start at login was not changed"), set.error().message);
        }
        refresh();
    });
}

void Tray::addEndpointItems() {
    const GatewayController::State endpoint = m_gateway.state();
    addTrayLabel(m_menu, endpointStatus(), "trayStatus");
    if (http::whyNoServer()) {
        return;
    }
    if (endpoint == GatewayController::State::Running || endpoint == GatewayController::State::Starting) {
        connect(addTrayItem(m_menu, tr("Stop gateway"), "trayStop"), &QAction::triggered, &m_gateway,
                &GatewayController::stop);
    } else {
        connect(addTrayItem(m_menu, tr("Start gateway"), "trayStart"), &QAction::triggered, &m_gateway,
                &GatewayController::start);
    }
    connect(addTrayItem(m_menu, tr("Change port…"), "trayChangePort"), &QAction::triggered, this,
            &Tray::portChangeRequested);
}

void Tray::addSessionItems() {
    const QStringList sessions = stdioSessions();
    addTrayLabel(m_menu, sessionStatus(sessions.size()), "traySessions");
    for (const QString& session : sessions.mid(0, mostListedSessions)) {
        addTrayLabel(m_menu, "    " + session, "traySession");
    }
    if (sessions.size() > mostListedSessions) {
        addTrayLabel(m_menu, "    " + tr("and %L1 more").arg(sessions.size() - mostListedSessions), {});
    }
}

void Tray::addBlockItems() {
    if (m_blocks.calls().empty()) {
        return;
    }
    m_menu.addSeparator();
    addTrayLabel(m_menu, tr("Recently blocked"), "trayBlocks");
    for (const link::BlockedCall& call : m_blocks.calls()) {
        const QString repeats = call.count > 1 ? tr(" ×%L1").arg(call.count) : QString();
        const QString text =
            tr("✕ %1%2 · %3").arg(shortened(call.tool, longestMenuText / 2), repeats, call.server);
        connect(addTrayItem(m_menu, text, "trayBlock"), &QAction::triggered, this,
                [this, id = call.logRowId] { openRow(id); });
    }
}

void Tray::addClientConfigItems() {
    QMenu* servers = m_menu.addMenu(tr("Copy client config"));
    const QStringList names = mcpServerNames(m_workspace.config());
    if (names.isEmpty()) {
        addTrayLabel(*servers, tr("Add a server first"), "trayNoServers");
    }
    for (const QString& name : names) {
        QMenu* transports = servers->addMenu(trayMenuText(name));
        const auto offer = [&](const QString& text, const QString& prefix, Transport transport) {
            connect(addTrayItem(*transports, text, prefix + name), &QAction::triggered, this,
                    [this, name, transport] { emit clientConfigRequested(name, transport); });
        };
        offer(tr("Command (stdio)"), "copyStdio:", Transport::Stdio);
        if (!http::whyNoServer()) {
            offer(tr("URL and token"), "copyHttp:", Transport::Http);
        }
    }
}

} // namespace toolsluice::gui

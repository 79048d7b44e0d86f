#include "gui/shell/main_window.h"

#include "core/mcp/upstream/source.h"
#include "gui/approvals/mode_views.h"
#include "gui/pages/activity/activity_page.h"
#include "gui/pages/activity/replay_notice.h"
#include "gui/pages/activity/test_call_dialog.h"
#include "gui/pages/clients/clients_page.h"
#include "gui/pages/overview/overview_page.h"
#include "gui/pages/policy/policy_page.h"
#include "gui/review/proposal_review.h"
#include "gui/servers/connect_dialog.h"
#include "gui/servers/grants_tab.h"
#include "gui/servers/hook_status.h"
#include "gui/servers/server_dialog.h"
#include "gui/servers/server_status.h"
#include "gui/servers/sign_in_panel.h"
#include "gui/shell/alert_bar.h"
#include "gui/shell/client_status.h"
#include "gui/shell/gateway_card.h"
#include "gui/shell/menus.h"
#include "gui/shell/server_removal.h"
#include "gui/shell/settings_dialog.h"
#include "gui/shell/sidebar.h"
#include "gui/state/audit_monitor.h"
#include "gui/state/policy_draft.h"
#include "gui/state/workspace.h"
#include "gui/widgets/empty_state.h"
#include "gui/widgets/prompts.h"
#include "gui/widgets/tab_order.h"

#include <QBoxLayout>
#include <QCloseEvent>
#include <QStackedWidget>
#include <QUndoGroup>
#include <QUndoStack>
#include <QWindow>

namespace toolsluice::gui {

namespace {

void showPage(QStackedWidget& pages, QWidget* page) {
    // The stack would hand the focus to some button of the new page.
    if (page != pages.currentWidget() && pages.isAncestorOf(pages.window()->focusWidget())) {
        pages.setFocus();
    }
    pages.setCurrentWidget(page);
}

} // namespace

MainWindow::MainWindow(Workspace& workspace, GatewayController& gateway)
    : m_workspace(workspace), m_gateway(gateway), m_sidebar(new Sidebar(workspace, gateway)),
      m_pages(new QStackedWidget), m_welcome(makeWelcomePage()), m_activity(new ActivityPage(workspace)),
      m_survey(new ClientSurvey(workspace, this)), m_clients(new ClientsPage(*m_survey)),
      m_audit(new AuditMonitor(*m_survey, this)), m_overview(new OverviewPage(*m_survey, *m_audit)),
      m_removal(new ServerRemoval(*m_survey, *m_clients, *this)), m_undo(new QUndoGroup(this)),
      m_layout(*this, workspace.home()) {
    setWindowTitle("Toolsluice");
    m_pages->addWidget(m_welcome);
    m_pages->addWidget(m_overview);
    m_pages->addWidget(m_activity);
    m_undo->addStack(m_activity->undoStack());
    m_pages->addWidget(m_clients);

    auto* content = new QVBoxLayout;
    auto* alerts = new AlertBar(workspace);
    content->addWidget(alerts);
    auto* modes = new ModeBar(workspace, this);
    content->addWidget(modes);
    content->addWidget(m_pages, 1);
    setCentralWidget(new QWidget);
    auto* row = new QHBoxLayout(centralWidget());
    row->setContentsMargins(0, 0, 0, 0);
    row->setSpacing(0);
    row->addWidget(m_sidebar);
    row->addLayout(content, 1);
    addMenus();
    connectOverview();
    connectClientsPage();

    connect(m_sidebar, &Sidebar::activityChosen, this, [this] { showActivity(); });
    connect(m_sidebar, &Sidebar::everyServerChosen, this, [this] { showEveryServer(); });
    connect(m_sidebar, &Sidebar::serverChosen, this, &MainWindow::showServer);
    connect(m_sidebar, &Sidebar::portChangeRequested, this, &MainWindow::changePort);
    connect(m_sidebar, &Sidebar::addServerRequested, this, [this] { openServerDialog({}); });
    connect(m_sidebar, &Sidebar::unregisteredChosen, this, [this](const QString& name) {
        if (const store::Server* seen = m_workspace.config().findUnregistered(name)) {
            openServerDialog(*seen);
        }
    });
    connect(modes, &ModeBar::proposalRequested, this, [this](const QString& server, const QString& grant) {
        proposePolicy(m_workspace, server, grant, this);
    });
    connect(m_activity, &ActivityPage::ruleRequested, this, &MainWindow::showRule);
    connect(m_activity, &ActivityPage::testCallRequested, this, [this] { openTestCall({}, {}); });
    connect(&workspace, &Workspace::configChanged, this, &MainWindow::dropPagesOfRemovedServers);
    connect(m_sidebar, &Sidebar::currentPageChanged, this, [this, alerts] {
        m_layout.keepWidthsOf(*m_pages->currentWidget());
        alerts->setShownServer(shownPolicyPage() != nullptr ? shownPolicyPage()->server() : QString());
    });
    showFirstPage();
    m_pages->setFocus();
}

PolicyPage* MainWindow::shownPolicyPage() const {
    return qobject_cast<PolicyPage*>(m_pages->currentWidget());
}

QWidget* MainWindow::makeWelcomePage() {
    auto* page = new EmptyState;
    page->setMessage(
        tr("Decide what your agents may do"),
        tr("Add an MCP server to see its tools and how risky each one is. Choose what is allowed, "
           "and the gateway enforces it on every call."));
    connect(page->addButton(tr("Add a server"), "welcomeAdd", ButtonStyle::Primary), &QPushButton::clicked,
            this, [this] { openServerDialog({}); });
    connect(page->addButton(tr("Try the demo"), "welcomeDemo"), &QPushButton::clicked, this,
            [this] { openServerDialog(store::Server{.source = mcp::demoSource()})->discover(); });
    return page;
}

void MainWindow::addMenus() {
    Menus* menus = new Menus(*this, m_workspace, *m_undo);
    connect(menus, &Menus::addServerRequested, this, [this] { openServerDialog({}); });
    connect(menus, &Menus::overviewRequested, this, &MainWindow::showOverview);
    connect(menus, &Menus::activityRequested, this, [this] { showActivity(); });
    connect(menus, &Menus::clientsRequested, this, &MainWindow::showClients);
    connect(menus, &Menus::pageTurnRequested, m_sidebar, &Sidebar::turnPage);
    connect(menus, &Menus::portChangeRequested, this, &MainWindow::changePort);
    connect(menus, &Menus::settingsRequested, this,
            [this] { (new SettingsDialog(m_workspace, m_gateway, this))->open(); });
    connect(menus, &Menus::waitingCallRequested, this, &MainWindow::waitingCallRequested);
    connect(menus, &Menus::quitRequested, this, &MainWindow::quitRequested);
    connect(menus, &Menus::testCallRequested, this, [this] {
        if (PolicyPage* page = shownPolicyPage()) {
            page->requestTestCall();
        } else {
            openTestCall({}, {});
        }
    });
    connect(m_pages, &QStackedWidget::currentChanged, menus, [this, menus] {
        const PolicyPage* page = shownPolicyPage();
        menus->setPageActions(page != nullptr ? page->fileActions() : QList<QAction*>());
        m_undo->setActiveStack(page != nullptr ? page->undoStack() : m_activity->undoStack());
    });
}

void MainWindow::connectOverview() {
    connect(m_sidebar, &Sidebar::overviewChosen, this, &MainWindow::showOverview);
    connect(m_audit, &AuditMonitor::changed, this, &MainWindow::noteFindings);
    connect(m_overview, &OverviewPage::fixRequested, this, &MainWindow::showFix);
    connect(m_overview, &OverviewPage::protectAllRequested, m_clients, &ClientsPage::protectAll);
    connect(m_overview, &OverviewPage::serverRequested, this, [this](const QString& server) {
        showFix({.kind = audit::FixKind::OpenPolicy, .server = server});
    });
    connect(m_overview, &OverviewPage::activityRequested, this, [this] { showActivity(); });
}

void MainWindow::noteFindings() {
    if (!m_audit->report()) {
        m_sidebar->setOverviewStatus(tr("Failed"));
        return;
    }
    const auto count = std::ranges::count_if(m_audit->report()->findings, [](const audit::Finding& finding) {
        return finding.severity >= risk::Severity::Medium;
    });
    m_sidebar->setOverviewStatus(count > 0 ? tr("%L1 to fix").arg(count) : QString());
}

void MainWindow::showFix(const audit::Fix& fix) {
    if (fix.kind == audit::FixKind::OpenClients) {
        showClients();
        return;
    }
    if (fix.kind == audit::FixKind::ProtectEntry) {
        m_clients->openChange(clients::Action::Protect, [fix](const auto& file, const auto& found) {
            return file.file.path == fix.path && found.server == fix.server;
        });
        return;
    }
    if (fix.kind == audit::FixKind::InstallHook) {
        // The client may have left since the audit.
        if (const clients::FoundHook* hook = m_survey->hookOf(fix.server)) {
            m_clients->openHookChange(clients::Action::Protect, hook->client);
        }
        return;
    }
    PolicyPage* page = fix.server.isEmpty() ? &showEveryServer() : showServer(fix.server);
    if (page == nullptr) {
        // A server that was only seen running gets its page by being added.
        if (const store::Server* seen = m_workspace.config().findUnregistered(fix.server)) {
            openServerDialog(*seen);
        }
    } else if (fix.kind == audit::FixKind::ReviewChanges) {
        page->showToolChanges();
    } else if (fix.kind == audit::FixKind::OpenGuardrails) {
        page->showGuardrails(fix.path);
    } else if (fix.kind == audit::FixKind::OpenSandbox) {
        page->showRule("/sandbox", fix.path);
    } else if (fix.kind == audit::FixKind::TurnOnSandbox) {
        page->turnOnSandbox(fix.path);
    } else if (!fix.path.isEmpty()) {
        page->showPolicy(fix.path);
    }
}

void MainWindow::connectClientsPage() {
    connect(m_sidebar, &Sidebar::clientsChosen, this, &MainWindow::showClients);
    connect(new ClientStatus(*m_survey, *m_sidebar), &ClientStatus::clientsFound, this, [this] {
        if (m_pages->currentWidget() == m_welcome) {
            showOverview();
        }
    });
    connect(m_clients, &ClientsPage::serverRequested, this, &MainWindow::showServer);
}

void MainWindow::showClients() {
    showPage(*m_pages, m_clients);
    m_sidebar->markClients();
}

PolicyPage* MainWindow::makePolicyPage(const QString& server) {
    auto* page = new PolicyPage(m_workspace, server);
    m_pages->addWidget(page);
    m_undo->addStack(page->undoStack());
    auto* replay = new ReplayNotice(m_workspace, server);
    page->addNotice(replay);
    connect(&page->draft(), &PolicyDraft::statusChanged, replay, [replay, &draft = page->draft()] {
        replay->follow(draft.path(), draft.isModified() ? std::optional(draft.policy()) : std::nullopt);
    });
    connect(replay, &ReplayNotice::rowRequested, this, [this](qint64 id) { showActivity().showRow(id); });
    connect(page, &PolicyPage::draftChanged, m_sidebar,
            [this, server](bool hasDraft) { m_sidebar->setHasDraft(server, hasDraft); });
    connect(page, &PolicyPage::testCallRequested, this,
            [this, server](const QString& tool) { openTestCall(server, tool); });
    connect(page, &PolicyPage::serverRequested, this, &MainWindow::showServer);
    connect(page, &PolicyPage::everyServerAdditionRequested, this,
            [this](const ListAddition& addition) { showEveryServer().addEntries(addition); });
    return page;
}

PolicyPage* MainWindow::makeServerPage(const QString& server) {
    PolicyPage* page = makePolicyPage(server);
    if (page->draft().isBuiltIn()) {
        addHookState(*page);
    } else {
        page->addBanner(new SignInBar(m_workspace, server));
        page->addFooterControl(new ServerStatusLink(m_workspace, server));
    }
    auto* grants = new GrantsTab(m_workspace, m_gateway, server);
    page->addTab(tr("Grants"), grants);
    connect(grants, &GrantsTab::observeRequested, this, [this, server](const QString& grant) {
        (new ObserveDialog(m_workspace, server, grant, this))->open();
    });
    connect(page, &PolicyPage::connectClientRequested, this,
            [this, server] { (new ConnectDialog(m_workspace, m_gateway, server, this))->open(); });
    connect(page, &PolicyPage::editServerRequested, this, [this, server] {
        if (const store::Server* registered = m_workspace.config().findServer(server)) {
            openServerDialog(*registered);
        }
    });
    connect(page, &PolicyPage::removeServerRequested, this, [this, server] { m_removal->confirm(server); });
    return page;
}

void MainWindow::addHookState(PolicyPage& page) {
    auto* banner = new HookBanner(*m_survey, page.server());
    auto* link = new HookStatusLink(*m_survey, page.server());
    page.addBanner(banner);
    page.addFooterControl(link);
    connect(banner, &HookBanner::clientsRequested, this, &MainWindow::showClients);
    connect(link, &HookStatusLink::clientsRequested, this, &MainWindow::showClients);
}

void MainWindow::bringUp() {
    // Without this, the window manager treats a window that returns from the tray as new, and moves it.
    if (isHidden() && windowHandle() != nullptr && !isMaximized()) {
        windowHandle()->setGeometry(geometry());
    }
    setWindowState(windowState() & ~Qt::WindowMinimized);
    show();
    raise();
    activateWindow();
}

void MainWindow::showFirstPage() {
    if (m_workspace.config().servers.empty()) {
        showPage(*m_pages, m_welcome);
        m_sidebar->markServer({});
    } else {
        showOverview();
    }
}

void MainWindow::showOverview() {
    showPage(*m_pages, m_overview);
    m_sidebar->markOverview();
}

ActivityPage& MainWindow::showActivity() {
    showPage(*m_pages, m_activity);
    m_sidebar->markActivity();
    emit activityShown();
    return *m_activity;
}

PolicyPage* MainWindow::showServer(const QString& name) {
    if (m_workspace.config().findServer(name) == nullptr) {
        return nullptr;
    }
    if (!m_policyPages.contains(name)) {
        m_policyPages.insert(name, makeServerPage(name));
    }
    showPage(*m_pages, m_policyPages[name]);
    m_sidebar->markServer(name);
    return m_policyPages[name];
}

PolicyPage& MainWindow::showEveryServer() {
    if (!m_policyPages.contains({})) {
        m_policyPages.insert({}, makePolicyPage({}));
    }
    PolicyPage* page = m_policyPages.value({});
    showPage(*m_pages, page);
    m_sidebar->markEveryServer();
    return *page;
}

void MainWindow::dropPagesOfRemovedServers() {
    bool needsAnotherPage = m_pages->currentWidget() == m_welcome;
    for (const QString& name : m_policyPages.keys()) {
        if (!name.isEmpty() && m_workspace.config().findServer(name) == nullptr) {
            PolicyPage* page = m_policyPages.take(name);
            needsAnotherPage = needsAnotherPage || m_pages->currentWidget() == page;
            m_pages->removeWidget(page);
            page->deleteLater();
        }
    }
    if (needsAnotherPage) {
        showFirstPage();
    }
}

void MainWindow::showRule(const QString& server, const QString& policyPath, const QString& pointer) {
    if (pointer.startsWith(u"machine:/") || policyPath == m_workspace.home().machinePolicyPath()) {
        showEveryServer().showRule(pointer.startsWith(u"machine:/") ? pointer.section(':', 1) : pointer);
        return;
    }
    if (m_workspace.config().findServer(server) == nullptr) {
        tell(this, tr("This rule is in another file"),
             tr("The call was judged by %1, which is not the policy of a server that you have added.")
                 .arg(policyPath));
        return;
    }
    showServer(server)->showRule(pointer, policyPath);
}

ServerDialog* MainWindow::openServerDialog(const std::optional<store::Server>& server) {
    auto* dialog = new ServerDialog(m_workspace, server, this);
    connect(dialog, &ServerDialog::saved, this, &MainWindow::showServer);
    connect(dialog, &ServerDialog::sourceEdited, this, &MainWindow::offerToUpdateEntries);
    dialog->open();
    return dialog;
}

void MainWindow::offerToUpdateEntries(const QString& server, const clients::SourceEdit& edit) {
    const ServerChoice isItsEntry = [server](const auto& /*file*/, const auto& found) {
        return found.server == server;
    };
    if (!m_survey->select(clients::Action::Update, isItsEntry).empty()) {
        m_clients->openChange(clients::Action::Update, isItsEntry, edit);
    }
}

void MainWindow::openTestCall(const QString& server, const QString& tool) {
    auto* dialog = new TestCallDialog(m_workspace, server, tool, this);
    connect(dialog, &TestCallDialog::rowRequested, this, [this](qint64 id) { showActivity().showRow(id); });
    dialog->open();
}

void MainWindow::changePort() {
    (new PortDialog(m_gateway, this))->open();
}

void MainWindow::resolveDrafts(const std::function<void()>& proceed) {
    const auto drafted = std::ranges::find_if(std::as_const(m_policyPages), &PolicyPage::hasDraft);
    if (drafted == m_policyPages.cend()) {
        proceed();
        return;
    }
    if (drafted.value()->draft().isSaving()) {
        m_workspace.whenSaved(this, [this, proceed] { resolveDrafts(proceed); });
        return;
    }
    const QPointer page = drafted.key().isEmpty() ? &showEveryServer() : showServer(drafted.key());
    const auto discard = [this, page, proceed] {
        if (page) {
            page->discard();
        }
        resolveDrafts(proceed);
    };
    const auto apply = [this, page, proceed] {
        if (page) {
            page->apply([this, proceed] { resolveDrafts(proceed); });
        } else {
            resolveDrafts(proceed);
        }
    };
    bringUp();
    ask(this,
        tr("Apply your changes to %1?").arg(page->server().isEmpty() ? tr("every server") : page->server()),
        tr("The gateway enforces a policy only once it is applied."),
        {{tr("Discard"), "discardDraft", ButtonStyle::Danger, discard},
         {tr("Apply"), "applyDraft", ButtonStyle::Primary, apply}});
}

void MainWindow::showEvent(QShowEvent* event) {
    QMainWindow::showEvent(event);
    m_audit->setActive(true);
}

void MainWindow::hideEvent(QHideEvent* event) {
    QMainWindow::hideEvent(event);
    m_audit->setActive(false);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->ignore();
    emit closeRequested();
}

bool MainWindow::focusNextPrevChild(bool isForward) {
    return moveFocusInLayoutOrder(*this, isForward);
}

} // namespace toolsluice::gui

#include "gui/shell/desktop.h"

#include "core/clients/snippet.h"
#include "gui/approvals/waiting_banner.h"
#include "gui/pages/activity/activity_page.h"
#include "gui/shell/paste_guard.h"
#include "gui/state/client_survey.h"
#include "gui/state/workspace.h"
#include "gui/widgets/prompts.h"

#include <QApplication>
#include <QClipboard>

namespace toolsluice::gui {

namespace {

QString costOfQuitting() {
    return Desktop::tr("If you quit, clients that connect by URL lose their servers. Stdio clients and hooks "
                       "stay protected.");
}

} // namespace

Desktop::Desktop(Workspace& workspace)
    : m_workspace(workspace), m_gateway(workspace), m_window(workspace, m_gateway),
      m_tray(workspace, m_gateway), m_prompts(workspace), m_housekeeper(workspace) {
    connect(&workspace.link(), &link::AppListener::raiseRequested, &m_window, &MainWindow::bringUp);
    connect(&m_window, &MainWindow::closeRequested, this, &Desktop::closeWindow);
    connect(&m_window, &MainWindow::quitRequested, this, &Desktop::quit);
    connect(&m_window.clients(), &ClientSurvey::unprotectedAppeared, this,
            [this](const QString& client, const QString& server) {
                m_tray.announce(tr("A new server is not protected"),
                                tr("%1 now has %2. Protect it on the Clients page.").arg(client, server), 0);
            });
    connect(&workspace, &Workspace::configChanged, this, &Desktop::followAppearance);
    followAppearance();
    dropEmptyPastes(this);
    connectTray();
    connectApprovals();
    m_gateway.resume();
}

void Desktop::followAppearance() {
    const store::Appearance chosen = m_workspace.config().settings.appearance;
    if (std::exchange(m_appearance, chosen) != chosen) {
        const ColorScheme scheme = chosen == store::Appearance::Dark ? ColorScheme::Dark : ColorScheme::Light;
        chooseScheme(chosen == store::Appearance::System ? std::nullopt : std::optional(scheme));
    }
}

void Desktop::connectTray() {
    connect(&m_tray, &Tray::openRequested, &m_window, &MainWindow::bringUp);
    connect(&m_tray, &Tray::quitRequested, this, &Desktop::quit);
    connect(&m_tray, &Tray::clientConfigRequested, this, &Desktop::copyClientConfig);
    connect(&m_tray, &Tray::rowRequested, this, [this](qint64 id) {
        m_window.bringUp();
        m_window.showActivity().showRow(id);
    });
    connect(&m_tray, &Tray::portChangeRequested, this, [this] {
        m_window.bringUp();
        m_window.changePort();
    });
    connect(&m_window, &MainWindow::activityShown, &m_tray, &Tray::markBlocksSeen);
}

void Desktop::connectApprovals() {
    connect(&m_tray, &Tray::reviewRequested, &m_prompts, &PromptWindow::review);
    for (const WaitingBanner* banner : m_window.findChildren<WaitingBanner*>()) {
        connect(banner, &WaitingBanner::reviewRequested, &m_prompts, &PromptWindow::review);
    }
    connect(&m_window, &MainWindow::waitingCallRequested, &m_prompts, [this] { m_prompts.review(0); });
    connect(&m_housekeeper, &Housekeeper::policyChangedOutside, &m_tray,
            [this](const QString& message, qint64 logRowId) {
                m_tray.announce(tr("A policy was changed"), message, logRowId);
            });
}

void Desktop::closeWindow() {
    m_window.resolveDrafts([this] {
        if (m_tray.isAvailable()) {
            m_window.hide();
            if (!std::exchange(m_hasBeenClosed, true)) {
                m_tray.announce(tr("Toolsluice is still running"),
                                tr("Open it or quit it from its tray icon."), 0);
            }
            return;
        }
        ask(&m_window, tr("Keep the gateway running?"),
            tr("This desktop has no tray, so the window has to stay open. %1").arg(costOfQuitting()),
            {{tr("Quit"), "quit", ButtonStyle::Normal, [this] { finish(); }},
             {tr("Minimise"), "minimise", ButtonStyle::Primary, [this] { m_window.showMinimized(); }}});
    });
}

void Desktop::quit() {
    const std::vector<link::LiveSession> sessions = m_workspace.link().liveSessions();
    const auto overHttp = std::ranges::find(sessions, link::Front::Http, &link::LiveSession::front);
    if (overHttp == sessions.end() || m_gateway.state() != GatewayController::State::Running) {
        finish();
        return;
    }
    m_window.bringUp();
    ask(&m_window, tr("Quit and disconnect?"),
        tr("“%1” is using %2 by URL. %3").arg(overHttp->grant, overHttp->server, costOfQuitting()),
        {{tr("Quit"), "quit", ButtonStyle::Danger, [this] { finish(); }}});
}

void Desktop::finish() {
    // If an edit fails meanwhile, such as "Block all calls", the app stays open to say so.
    const auto end = [this, failedBefore = m_workspace.failedEdits()] {
        if (m_workspace.failedEdits() == failedBefore) {
            emit finished();
        } else {
            m_window.bringUp();
        }
    };
    m_window.resolveDrafts([this, end] { m_workspace.whenSaved(this, end); });
}

void Desktop::copyClientConfig(const QString& server, Tray::Transport transport) {
    const bool isHttp = transport == Tray::Transport::Http;
    const QString label =
        m_workspace.grants().unusedLabel(server, isHttp ? tr("HTTP client") : tr("Stdio client"));
    const auto snippet = [this, isHttp, server, label](const QString& token) -> Result<QString> {
        const clients::Client& anyClient = clients::otherClient();
        if (isHttp) {
            return clients::httpSnippet(anyClient, server, gateway::endpointUrl(m_gateway.port(), server),
                                        token);
        }
        return clients::stdioSnippet(anyClient, m_workspace.home(), server, label);
    };
    const auto copy = [this, snippet, server, label](const Result<QString>& token) {
        const Result<QString> config = token.and_then(snippet);
        if (!config) {
            m_window.bringUp();
            tell(&m_window, tr("No config was copied"), config.error().message);
            return;
        }
        QApplication::clipboard()->setText(*config);
        m_tray.showNotice(tr("Config for %1 copied").arg(server),
                          tr("Paste it into your MCP client. Its calls are logged as “%1”.").arg(label));
    };
    using Token = GrantCommands::Token;
    m_workspace.grants().giveAccess(server, label, isHttp ? Token::Replace : Token::Keep, {this, copy});
}

} // namespace toolsluice::gui

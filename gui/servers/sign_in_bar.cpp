#include "gui/servers/sign_in_bar.h"

#include "core/store/secrets/sign_in_record.h"
#include "gui/servers/sign_in_panel.h"
#include "gui/state/workspace.h"

#include <QBoxLayout>
#include <QPushButton>

namespace toolsluice::gui {

SignInBar::SignInBar(Workspace& workspace, QString server, QWidget* parent)
    : QWidget(parent), m_workspace(workspace), m_server(std::move(server)),
      m_panel(new SignInPanel(workspace)) {
    setObjectName("signInBar");
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(18, 10, 18, 4);
    column->addWidget(m_panel);

    m_signIns.watch(store::signInsFolder(workspace.home()));
    connect(&m_signIns, &platform::PathWatcher::mayHaveChanged, this, &SignInBar::refresh);
    connect(&workspace, &Workspace::configChanged, this, &SignInBar::refresh);
    connect(m_panel->addDismissButton(), &QPushButton::clicked, this, &SignInBar::dismiss);
    connect(m_panel, &SignInPanel::signedIn, this, [this] {
        refresh();
        m_workspace.catalog(m_server).scan();
    });
    hide();
    // Once it has its place in a page, or it would open as a window.
    QMetaObject::invokeMethod(this, &SignInBar::refresh, Qt::QueuedConnection);
}

void SignInBar::refresh() {
    const store::Server* server = m_workspace.config().findServer(m_server);
    if (server != nullptr && m_workspace.servers().needsSignIn(server->source)) {
        m_panel->offer(std::get<mcp::UrlSource>(server->source).url);
    } else if (!m_panel->isSigningIn()) {
        m_panel->withdraw();
    }
    setHidden(m_panel->isHidden());
}

void SignInBar::dismiss() {
    if (const store::Server* server = m_workspace.config().findServer(m_server)) {
        m_workspace.servers().dismissSignIn(server->source);
    }
}

} // namespace toolsluice::gui

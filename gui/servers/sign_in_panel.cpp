#include "gui/servers/sign_in_panel.h"

#include "core/platform/background.h"
#include "core/platform/browser.h"
#include "core/store/secrets/sign_in_record.h"
#include "gui/state/workspace.h"
#include "gui/widgets/banner.h"
#include "gui/widgets/controls.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QLineEdit>
#include <QProgressBar>
#include <QPushButton>

namespace toolsluice::gui {

SignInPanel::SignInPanel(Workspace& workspace, QWidget* parent)
    : QWidget(parent), m_workspace(workspace), m_banner(new Banner),
      m_signIn(m_banner->addButton(tr("Sign in"), "signIn", ButtonStyle::Primary)),
      m_copy(m_banner->addButton(tr("Copy the link"), "copySignInLink")),
      m_cancel(m_banner->addButton(tr("Cancel sign-in"), "cancelSignIn")), m_busy(makeBusyBar()),
      m_clientId(new QLineEdit), m_clientSecret(new QLineEdit), m_clientFields(makeClientFields()) {
    m_banner->setObjectName("signInState");
    setFocusProxy(m_signIn);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->addWidget(m_banner);
    column->addWidget(m_busy);
    column->addWidget(m_clientFields);

    connect(m_signIn, &QPushButton::clicked, this, &SignInPanel::start);
    for (const QLineEdit* field : {m_clientId, m_clientSecret}) {
        // Queued, or the same key would go on to press the cancel button, which takes the focus.
        connect(field, &QLineEdit::returnPressed, m_signIn, &QPushButton::click, Qt::QueuedConnection);
    }
    connect(m_copy, &QPushButton::clicked, this,
            [this] { QApplication::clipboard()->setText(m_page.toString(QUrl::FullyEncoded)); });
    connect(m_cancel, &QPushButton::clicked, this, &SignInPanel::showOffer);
    withdraw();
}

QWidget* SignInPanel::makeClientFields() {
    m_clientId->setObjectName("clientId");
    m_clientSecret->setObjectName("clientSecret");
    m_clientSecret->setEchoMode(QLineEdit::Password);
    auto* fields = new QWidget;
    auto* row = new QHBoxLayout(fields);
    row->setContentsMargins(0, 4, 0, 0);
    row->setSpacing(10);
    row->addLayout(labelledField(tr("Client ID"), m_clientId), 1);
    row->addLayout(labelledField(tr("Client secret"), m_clientSecret, tr("if it has one")), 1);
    return fields;
}

QPushButton* SignInPanel::addDismissButton() {
    m_dismiss = m_banner->addButton(tr("Not now"), "dismissSignIn");
    return m_dismiss;
}

void SignInPanel::offer(const QUrl& server) {
    if (server != m_server) {
        withdraw();
        m_server = server;
        showOffer();
    }
    show();
}

void SignInPanel::withdraw() {
    m_attempt.reset();
    m_server.clear();
    m_clientId->clear();
    m_clientSecret->clear();
    m_clientFields->hide();
    hide();
}

void SignInPanel::showOffer() {
    m_attempt.reset();
    showState(Tone::Warning,
              tr("%1 needs you to sign in. The page opens in your browser.").arg(m_server.host()));
}

void SignInPanel::start() {
    m_attempt = std::make_unique<QObject>();
    m_page.clear();
    mcp::oauth::SignInRequest request{.server = m_server};
    if (const QString id = m_clientId->text().trimmed(); !id.isEmpty()) {
        request.client = {.id = id,
                          .secret = m_clientSecret->text().trimmed(),
                          .redirectPort = mcp::oauth::usualRedirectPort};
    }
    // Called on the sign-in's thread, where the panel may be gone at any time.
    request.openPage = [this, attempt = QPointer(m_attempt.get())](const QUrl& page) {
        const Result<> opened = platform::isCancelled() ? Result<>() : platform::openInBrowser(page);
        QMetaObject::invokeMethod(QCoreApplication::instance(), [this, attempt, page, opened] {
            if (attempt) {
                showPage(page, opened);
            }
        });
    };
    showState(Tone::Accent, tr("Asking %1 how to sign in…").arg(m_server.host()));
    m_cancel->setFocus();
    m_workspace.servers().signIn(
        request, {m_attempt.get(), [this](const store::SignInOutcome& outcome) { finish(outcome); }});
}

void SignInPanel::showPage(const QUrl& page, const Result<>& opened) {
    m_page = page;
    showState(Tone::Accent, opened
                                ? tr("Waiting for you to sign in at %1 in your browser…").arg(page.host())
                                : tr("%1 Copy the link and open it yourself.").arg(opened.error().message));
}

void SignInPanel::finish(const store::SignInOutcome& outcome) {
    m_attempt.release()->deleteLater();
    if (!outcome) {
        showState(Tone::Danger, outcome.error().message);
        m_signIn->setFocus();
        if (outcome.error().needsClient) {
            m_clientFields->show();
            m_clientId->setFocus();
        }
        return;
    }
    if (outcome->notice) {
        emit m_workspace.alertRaised({.server = m_server.host(), .message = *outcome->notice});
    }
    withdraw();
    emit signedIn();
}

void SignInPanel::showState(Tone tone, const QString& text) {
    m_banner->showMessage(tone, text);
    m_signIn->setVisible(!isSigningIn());
    m_copy->setVisible(isSigningIn() && !m_page.isEmpty());
    m_cancel->setVisible(isSigningIn());
    m_busy->setVisible(isSigningIn());
    m_clientFields->setEnabled(!isSigningIn());
    if (m_dismiss != nullptr) {
        m_dismiss->setVisible(!isSigningIn());
    }
}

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
    // The call is queued, since the bar would open as a window if it were shown before it has a parent.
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

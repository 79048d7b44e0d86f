#include "gui/servers/connect_dialog.h"

#include "core/clients/snippet.h"
#include "core/http/availability.h"
#include "gui/state/gateway_controller.h"
#include "gui/state/workspace.h"
#include "gui/widgets/banner.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/segmented_control.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QComboBox>
#include <QLineEdit>
#include <QPlainTextEdit>

namespace toolsluice::gui {

ConnectDialog::ConnectDialog(Workspace& workspace, GatewayController& gateway, QString server,
                             QWidget* parent)
    : Sheet(tr("Connect a client to %1").arg(server), "connectDialog", parent, 620), m_workspace(workspace),
      m_gateway(gateway), m_server(std::move(server)), m_label(new QLineEdit), m_client(new QComboBox),
      m_transport(new SegmentedControl({tr("Command (stdio)"), tr("URL and token")})),
      m_explanation(paragraph({}, TextStyle::Muted)),
      m_config(makeCodeBox("clientConfig", tr("Client config"))), m_status(new Banner) {
    m_label->setObjectName("clientName");
    m_label->setPlaceholderText(workspace.grants().unusedLabel(m_server, tr("My client")));
    m_client->setObjectName("clientKind");
    m_client->setAccessibleName(tr("Whose config format to use"));
    QStringList names;
    std::ranges::transform(clients::knownClients(), std::back_inserter(names), &clients::Client::name);
    names.sort(Qt::CaseInsensitive);
    m_client->addItem(tr("Any client"));
    m_client->addItems(names);
    m_transport->setObjectName("transport");
    m_transport->setAccessibleName(tr("How the client connects"));
    m_config->setMinimumHeight(270);
    m_status->setObjectName("status");

    body()->addLayout(labelledField(tr("Client"), m_label,
                                    tr("each has its own limits, and its name in the log"), m_client));
    body()->addSpacing(2);
    body()->addWidget(m_transport);
    if (http::whyNoServer()) {
        m_transport->hide();
    }
    body()->addWidget(m_explanation);
    body()->addWidget(m_config, 1);
    body()->addWidget(m_status);
    addCancelButton(tr("Close"));
    m_copy = addButton({}, "copyConfig", ButtonStyle::Primary);
    m_copy->setDefault(true);

    connect(m_label, &QLineEdit::textChanged, this, &ConnectDialog::refresh);
    connect(m_client, &QComboBox::activated, this, [this](int index) {
        m_label->setPlaceholderText(m_workspace.grants().unusedLabel(
            m_server, index > 0 ? m_client->currentText() : tr("My client")));
        refresh();
    });
    connect(m_transport, &SegmentedControl::activated, this, &ConnectDialog::refresh);
    connect(m_copy, &QPushButton::clicked, this, &ConnectDialog::copy);
    refresh();
}

void ConnectDialog::setGrant(const QString& label) {
    m_label->setText(label);
    m_client->setCurrentIndex(std::max(m_client->findText(label), 0));
    refresh();
}

void ConnectDialog::chooseHttp() {
    m_transport->setCurrentIndex(static_cast<int>(Transport::Http));
    refresh();
}

ConnectDialog::Transport ConnectDialog::transport() const {
    return Transport(m_transport->currentIndex());
}

QString ConnectDialog::label() const {
    const QString typed = m_label->text().trimmed();
    return typed.isEmpty() ? m_label->placeholderText() : typed;
}

Result<QString> ConnectDialog::config() const {
    const clients::Client& client =
        *clients::findClient(m_client->currentText()).value_or(&clients::otherClient());
    if (transport() == Transport::Stdio) {
        return clients::stdioSnippet(client, m_workspace.home(), m_server, label());
    }
    return clients::httpSnippet(client, m_server, gateway::endpointUrl(m_gateway.port(), m_server),
                                m_issuedTokens.value(label(), "…"));
}

bool ConnectDialog::needsToken() const {
    return transport() == Transport::Http && !m_issuedTokens.contains(label());
}

void ConnectDialog::refresh() {
    const Result<QString> text = config();
    const store::Grant* grant = m_workspace.config().findGrant(m_server, label());
    const bool replacesToken = needsToken() && grant != nullptr && !grant->tokenHash.isEmpty();
    m_explanation->setText(
        transport() == Transport::Stdio
            ? tr("The client starts the gateway itself, so the policy holds even while this app is closed.")
            : tr("The client reaches the endpoint that this app serves. The token is shown only once."));
    m_config->setPlainText(text.value_or(QString()));
    m_copy->setText(replacesToken  ? tr("Replace token and copy")
                    : needsToken() ? tr("Create token and copy")
                                   : tr("Copy config"));
    m_copy->setEnabled(text.has_value());
    m_status->hide();
    if (!text) {
        m_status->showMessage(Tone::Warning, text.error().message);
    } else if (replacesToken) {
        m_status->showMessage(Tone::Warning,
                              tr("“%1” has a token already, which would stop working.").arg(label()));
    }
}

void ConnectDialog::copy() {
    using Token = GrantCommands::Token;
    beginCommand();
    m_workspace.grants().giveAccess(m_server, label(), needsToken() ? Token::Replace : Token::Keep,
                                    {this, [this](const Result<QString>& token) { finishCopy(token); }});
}

void ConnectDialog::finishCopy(const Result<QString>& token) {
    endCommand(token.has_value());
    if (!token) {
        m_status->showMessage(Tone::Danger, token.error().message);
        return;
    }
    if (needsToken()) {
        m_issuedTokens[label()] = *token;
    }
    refresh();
    QApplication::clipboard()->setText(m_config->toPlainText());
    if (transport() == Transport::Http && m_gateway.state() != GatewayController::State::Running) {
        m_status->showMessage(Tone::Warning, tr("Copied. Start the gateway before the client connects."));
    } else {
        m_status->showMessage(Tone::Good, tr("Copied. Paste it into the client's MCP config, in place of any "
                                             "direct entry for this server, and restart the client."));
    }
}

} // namespace toolsluice::gui

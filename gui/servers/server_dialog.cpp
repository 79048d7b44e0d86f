#include "gui/servers/server_dialog.h"

#include "core/base/text.h"
#include "core/store/config/servers.h"
#include "core/store/secrets/credentials.h"
#include "gui/servers/sign_in_panel.h"
#include "gui/servers/source_form.h"
#include "gui/state/workspace.h"
#include "gui/widgets/banner.h"
#include "gui/widgets/controls.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QShortcut>

namespace toolsluice::gui {

namespace {

bool isRegistered(const Workspace& workspace, const std::optional<store::Server>& server) {
    return server && workspace.config().findServer(server->name) != nullptr;
}

} // namespace

ServerDialog::ServerDialog(Workspace& workspace, const std::optional<store::Server>& server, QWidget* parent)
    : Sheet(isRegistered(workspace, server) ? tr("Edit %1").arg(server->name) : tr("Add a server"),
            "serverDialog", parent, 580),
      m_workspace(workspace), m_original(server.value_or(store::Server())),
      m_isEdit(isRegistered(workspace, server)), m_form(new SourceForm),
      m_name(new QLineEdit(m_original.name)), m_progressText(plainLabel({}, TextStyle::Muted)),
      m_progress(makeProgressRow()), m_problem(new Banner), m_signIn(new SignInPanel(workspace)),
      m_stderr(makeCodeBox("serverStderr", tr("What the server printed"))) {
    m_name->setObjectName("name");
    m_problem->setObjectName("problem");
    m_stderr->setFixedHeight(110);
    body()->addWidget(m_form);
    body()->addLayout(labelledField(tr("Name"), m_name, tr("used in client configs and in the log")));
    body()->addWidget(m_progress);
    body()->addWidget(m_problem);
    body()->addWidget(m_signIn);
    body()->addWidget(m_stderr);
    body()->addStretch();

    addCancelButton(tr("Cancel"));
    m_save =
        addButton(m_isEdit ? tr("Scan and save") : tr("Scan and add"), "saveServer", ButtonStyle::Primary);
    m_save->setDefault(true);
    connect(m_save, &QPushButton::clicked, this, &ServerDialog::discover);
    connect(new QShortcut(Qt::CTRL | Qt::Key_Return, this), &QShortcut::activated, m_save,
            &QPushButton::click);
    connect(this, &QDialog::rejected, this, [this] { m_discovery.reset(); });
    connect(m_form, &SourceForm::changed, this, [this] { m_name->setPlaceholderText(suggestedName()); });
    connect(m_form, &SourceForm::named, this, [this](const QString& name) {
        if (!name.isEmpty() && m_name->text().isEmpty()) {
            m_name->setText(store::unusedServerName(m_workspace.config(), name));
        }
    });
    connect(m_form, &SourceForm::changed, m_signIn, [this] {
        m_signIn->withdraw();
        m_save->setEnabled(m_form->isEnabled());
    });
    connect(this, &QDialog::rejected, m_signIn, &SignInPanel::withdraw);
    connect(m_signIn, &SignInPanel::signedIn, this, &ServerDialog::discover);

    if (server) {
        m_form->setSource(server->source);
    }
    setDiscovering(false);
    m_stderr->hide();
    m_form->setFocus();
}

QWidget* ServerDialog::makeProgressRow() {
    QPushButton* stop = makeButton(tr("Stop"), "stopDiscovery");
    connect(stop, &QPushButton::clicked, this, [this] {
        m_discovery.reset();
        setDiscovering(false);
    });
    QFrame* card = makeSurface(Surface::Card);
    auto* status = new QVBoxLayout;
    status->addWidget(m_progressText);
    status->addWidget(makeBusyBar());
    auto* row = new QHBoxLayout(card);
    row->setSpacing(16);
    row->addLayout(status, 1);
    row->addWidget(stop);
    return card;
}

QString ServerDialog::suggestedName() const {
    if (m_form->isDemo() && store::checkNewServerName(m_workspace.config(), "demo")) {
        return "demo";
    }
    const Result<mcp::ServerSource> source = m_form->source();
    return source ? store::suggestServerName(m_workspace.config(), *source) : QString();
}

Result<store::Server> ServerDialog::describedServer() const {
    const Result<mcp::ServerSource> source = m_form->source();
    if (!source) {
        return failure(source.error());
    }
    store::Server server = m_original;
    server.source = store::withCredentials(*source, m_workspace.home());
    if (m_isEdit) {
        return server;
    }
    server.name = m_name->text().trimmed().isEmpty() ? suggestedName() : m_name->text().trimmed();
    return store::checkNewServerName(m_workspace.config(), server.name).map([&] { return server; });
}

void ServerDialog::discover() {
    const Result<store::Server> server = describedServer();
    if (!server) {
        showFailure({server.error().message, {}});
        return;
    }
    m_problem->hide();
    m_stderr->hide();
    m_signIn->withdraw();
    m_progressText->setText(server->isRemote()
                                ? tr("Connecting to the server.")
                                : tr("Starting the server. A first download can take a minute."));
    setDiscovering(true);
    m_discovery =
        std::make_unique<mcp::Discovery>(m_workspace.servers().confined(server->name, server->source));
    connect(m_discovery.get(), &mcp::Discovery::progressed, this, [this](qsizetype count) {
        m_progressText->setText(tr("Listing its tools: %L1 so far.").arg(count));
    });
    connect(m_discovery.get(), &mcp::Discovery::finished, this,
            [this, server = *server](const mcp::DiscoveryOutcome& outcome) { finish(server, outcome); });
    m_discovery->start();
}

void ServerDialog::save(const store::Server& server, const std::vector<Tool>& tools) {
    m_progressText->setText(tr("Saving. The system keychain may ask for its password."));
    const auto finishSaving = [this, server](const Result<>& stored) {
        endCommand(stored.has_value());
        setDiscovering(false);
        if (stored) {
            accept();
            emit saved(server.name);
            if (m_isEdit && server.source != m_original.source) {
                emit sourceEdited(server.name, {m_original.source, server.source});
            }
        } else {
            showFailure({stored.error().message, {}});
        }
    };
    beginCommand();
    if (m_isEdit) {
        m_workspace.servers().changeSource(server, tools, {this, finishSaving});
    } else {
        m_workspace.servers().add(server, tools, {this, finishSaving});
    }
}

void ServerDialog::finish(const store::Server& server, const mcp::DiscoveryOutcome& outcome) {
    if (outcome) {
        save(server, outcome->tools);
        return;
    }
    setDiscovering(false);
    if (outcome.error().needsSignIn && m_workspace.servers().needsSignIn(server.source)) {
        m_signIn->offer(std::get<mcp::UrlSource>(server.source).url);
        m_signIn->setFocus();
        m_save->setEnabled(false);
    } else {
        showFailure(outcome.error());
    }
}

void ServerDialog::setDiscovering(bool isDiscovering) {
    m_progress->setVisible(isDiscovering);
    m_form->setEnabled(!isDiscovering);
    m_name->setEnabled(!isDiscovering && !m_isEdit);
    m_save->setEnabled(!isDiscovering);
}

void ServerDialog::showFailure(const mcp::DiscoveryFailure& failure) {
    m_problem->showMessage(Tone::Danger, failure.cause);
    m_stderr->setPlainText(visibleText(failure.serverStderr.trimmed(), LineBreaks::Keep));
    m_stderr->setVisible(!failure.serverStderr.trimmed().isEmpty());
    m_stderr->moveCursor(QTextCursor::End);
}

} // namespace toolsluice::gui

#include "gui/servers/source_form.h"

#include "core/clients/snippet.h"
#include "core/mcp/remote/url_source.h"
#include "core/mcp/upstream/command_line.h"
#include "core/mcp/upstream/source.h"
#include "core/platform/paths.h"
#include "core/web/message.h"
#include "gui/servers/source_text.h"
#include "gui/widgets/banner.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/prompts.h"
#include "gui/widgets/segmented_control.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QPlainTextEdit>

namespace toolsluice::gui {

namespace {

QPlainTextEdit* makeLinesField(const QString& objectName, const QString& example) {
    constexpr int visibleLines = 3;
    QPlainTextEdit* field = makeCodeBox(objectName, {});
    field->setReadOnly(false);
    field->setPlaceholderText(example);
    setVisibleLines(field, visibleLines);
    return field;
}

QWidget* stackedFields(const QList<QLayout*>& rows) {
    auto* fields = new QWidget;
    auto* column = new QVBoxLayout(fields);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(10);
    for (QLayout* row : rows) {
        column->addLayout(row);
    }
    return fields;
}

Result<QString> readFolder(QString typed) {
    typed = withoutQuotes(typed.trimmed());
    if (typed == "~" || typed.startsWith("~/")) {
        typed.replace(0, 1, platform::homeFolder());
    }
    if (typed.isEmpty()) {
        return typed;
    }
    if (!QFileInfo(typed).isDir()) {
        return failure(SourceForm::tr("There is no folder %1.").arg(typed));
    }
    return QDir(typed).absolutePath();
}

} // namespace

SourceForm::SourceForm(QWidget* parent)
    : QWidget(parent), m_kind(new SegmentedControl({tr("Command"), tr("URL"), tr("Demo")})),
      m_command(makeLinesField("command", "npx -y @modelcontextprotocol/server-filesystem ~/Projects")),
      m_environment(makeLinesField("environment", "API_KEY=…")), m_folder(new QLineEdit),
      m_commandFields(makeCommandFields()), m_url(new QLineEdit),
      m_headers(makeLinesField("headers", "Authorization: Bearer …\nX-Api-Key: $VARIABLE")),
      m_plainHttp(new Banner), m_urlFields(makeUrlFields()),
      m_demoNote(
          paragraph(tr("The demo imitates a container sandbox with seven tools, from harmless to "
                       "destructive. It lives in memory and runs nothing, so any call is safe to try."))) {
    m_kind->setObjectName("sourceKind");
    m_kind->setAccessibleName(tr("Kind of server"));

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(12);
    column->addWidget(m_kind);
    column->addWidget(m_commandFields);
    column->addWidget(m_urlFields);
    column->addWidget(m_demoNote);

    connect(m_kind, &SegmentedControl::activated, this, [this](int index) { showKind(Kind(index)); });
    connect(m_command, &QPlainTextEdit::textChanged, this, &SourceForm::changed);
    connect(m_command, &QPlainTextEdit::textChanged, this, &SourceForm::unpackSnippet, Qt::QueuedConnection);
    connect(m_command, &QPlainTextEdit::textChanged, this, &SourceForm::moveAddress, Qt::QueuedConnection);
    connect(m_url, &QLineEdit::textChanged, this, &SourceForm::changed);
    connect(m_url, &QLineEdit::textChanged, this, &SourceForm::warnOfPlainHttp);
    showKind(Kind::Command);
}

QWidget* SourceForm::makeCommandFields() {
    m_folder->setObjectName("folder");
    m_folder->setPlaceholderText(tr("Where the server starts"));
    QPushButton* browse = makeButton(tr("Browse…"), "browse");
    connect(browse, &QPushButton::clicked, this, [this] {
        choosePath(this, {PathKind::Folder, tr("Choose the server's folder"), m_folder->text()},
                   [this](const QString& folder) { m_folder->setText(folder); });
    });

    return stackedFields(
        {labelledField(tr("Command line"), m_command, tr("or a config snippet, as in the server's README")),
         labelledField(tr("Environment"), m_environment, tr("optional, one NAME=value a line")),
         labelledField(tr("Folder"), m_folder, tr("optional"), browse)});
}

QWidget* SourceForm::makeUrlFields() {
    m_url->setObjectName("url");
    m_url->setPlaceholderText("https://example.com/mcp");
    m_plainHttp->setObjectName("plainHttp");
    m_plainHttp->hide();
    QWidget* fields =
        stackedFields({labelledField(tr("URL"), m_url, tr("Streamable HTTP or SSE")),
                       labelledField(tr("Headers"), m_headers, tr("optional, one Name: value a line"))});
    fields->layout()->addWidget(m_plainHttp);
    return fields;
}

SourceForm::Kind SourceForm::kind() const {
    return Kind(m_kind->currentIndex());
}

void SourceForm::warnOfPlainHttp() {
    const Result<QUrl> url = mcp::readServerUrl(m_url->text());
    if (url && url->scheme() == u"http" && !web::isLoopback(*url)) {
        m_plainHttp->showMessage(Tone::Warning,
                                 tr("With http://, others on the network can read the calls and "
                                    "the headers. Use https:// if the server offers it."));
    } else {
        m_plainHttp->hide();
    }
}

void SourceForm::unpackSnippet() {
    if (!clients::looksLikeSnippet(m_command->toPlainText())) {
        return;
    }
    if (const Result<clients::PastedServer> pasted = clients::readSnippet(m_command->toPlainText())) {
        m_command->clear();
        setSource(pasted->source);
        emit named(pasted->name);
    }
}

void SourceForm::moveAddress() {
    const QString text = withoutQuotes(m_command->toPlainText().trimmed());
    if (mcp::readServerUrl(text)) {
        m_command->clear();
        m_url->setText(text);
        showKind(Kind::Url);
        m_url->setFocus();
        // The user may still be typing it.
        m_url->end(false);
    }
}

void SourceForm::showKind(Kind kind) {
    m_kind->setCurrentIndex(static_cast<int>(kind));
    m_commandFields->setVisible(kind == Kind::Command);
    m_urlFields->setVisible(kind == Kind::Url);
    m_demoNote->setVisible(kind == Kind::Demo);
    setFocusProxy(kind == Kind::Url ? static_cast<QWidget*>(m_url) : m_command);
    emit changed();
}

bool SourceForm::isDemo() const {
    return kind() == Kind::Demo;
}

Result<mcp::ServerSource> SourceForm::source() const {
    if (isDemo()) {
        return mcp::demoSource();
    }
    return kind() == Kind::Url ? urlSource() : commandSource();
}

Result<mcp::ServerSource> SourceForm::urlSource() const {
    return mcp::readServerUrl(withoutQuotes(m_url->text().trimmed())).and_then([this](const QUrl& url) {
        return withHeaderText({.url = url, .transport = m_transport}, m_headers->toPlainText());
    });
}

Result<mcp::ServerSource> SourceForm::commandSource() const {
    if (m_command->toPlainText().trimmed().isEmpty()) {
        return failure(tr("Type or paste the command that starts the server, or pick the demo."));
    }
    if (clients::looksLikeSnippet(m_command->toPlainText())) {
        return clients::readSnippet(m_command->toPlainText()).map([](const clients::PastedServer& pasted) {
            return pasted.source;
        });
    }
    Result<mcp::CommandSource> command = mcp::splitCommandLine(m_command->toPlainText());
    if (!command) {
        return failure(command.error());
    }
    const auto environment = readEnvironmentText(m_environment->toPlainText());
    if (!environment) {
        return failure(environment.error());
    }
    command->environment.insert(*environment);
    return readFolder(m_folder->text()).map([&](const QString& folder) {
        command->folder = folder;
        return mcp::ServerSource(*command);
    });
}

void SourceForm::setSource(const mcp::ServerSource& source) {
    if (source == mcp::ServerSource(mcp::demoSource())) {
        showKind(Kind::Demo);
    } else if (const auto* command = std::get_if<mcp::CommandSource>(&source)) {
        m_command->setPlainText(mcp::joinCommandLine(QStringList{command->program} + command->arguments));
        m_environment->setPlainText(writeEnvironmentText(command->environment));
        m_folder->setText(command->folder);
        showKind(Kind::Command);
    } else {
        const auto& remote = std::get<mcp::UrlSource>(source);
        m_url->setText(remote.url.toString(QUrl::FullyEncoded));
        m_transport = remote.transport;
        m_headers->setPlainText(writeHeaderText(remote));
        showKind(Kind::Url);
    }
}

} // namespace toolsluice::gui

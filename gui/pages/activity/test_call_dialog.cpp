#include "gui/pages/activity/test_call_dialog.h"

#include "core/base/text.h"
#include "core/json/json.h"
#include "gui/review/call_wording.h"
#include "gui/state/built_in.h"
#include "gui/state/workspace.h"
#include "gui/widgets/arguments_form.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/empty_state.h"
#include "gui/widgets/risk_badge.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QGridLayout>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QScrollArea>
#include <QStackedWidget>

namespace toolsluice::gui {

namespace {

constexpr qsizetype longestTestCallText = 20'000;
constexpr int testCallTextLines = 5;

constexpr QSize testCallDialogSize(580, 620);
constexpr qsizetype longestToolDescription = 600;

QComboBox* addTestCallMenu(QGridLayout* grid, int row, int column, const QString& label,
                           const QString& objectName) {
    auto* menu = new QComboBox;
    menu->setObjectName(objectName);
    menu->setAccessibleName(label);
    menu->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    menu->setMaxVisibleItems(20);
    grid->addWidget(plainLabel(label, TextStyle::Muted), row, column);
    grid->addWidget(menu, row, column + 1);
    grid->setColumnStretch(column + 1, 1);
    return menu;
}

} // namespace

TestCallResult::TestCallResult(QWidget* parent)
    : QFrame(parent), m_title(paragraph({}, TextStyle::Strong)),
      m_showRow(makeButton(tr("Show in Activity"), "showTestCallRow", ButtonStyle::Link)),
      m_masked(paragraph()), m_busy(makeBusyBar()),
      m_text(makeCodeBox("testCallText", tr("What an agent would read"))) {
    setProperty("surface", "card");
    m_title->setObjectName("testCallVerdict");
    m_text->setFixedHeight(QFontMetrics(monoFont()).lineSpacing() * testCallTextLines);
    auto* heading = new QHBoxLayout;
    heading->addWidget(m_title, 1);
    heading->addWidget(m_showRow);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(12, 10, 12, 12);
    column->addLayout(heading);
    column->addWidget(m_masked);
    column->addWidget(m_busy);
    column->addWidget(m_text);
    connect(m_showRow, &QPushButton::clicked, this, [this] { emit rowRequested(m_rowId); });
}

void TestCallResult::showWaiting() {
    present(Tone::Neutral, tr("Waiting for the server…"), {}, 0);
    m_busy->show();
}

void TestCallResult::showStopped() {
    present(Tone::Warning, tr("Stopped. If the call had been sent, the tool may have run: see Activity."), {},
            0);
}

void TestCallResult::showOutcome(const Result<gateway::TestCallOutcome>& outcome, const store::LogRow& row) {
    if (!outcome) {
        present(Tone::Warning, tr("The call could not be made"), outcome.error().message, 0);
        return;
    }
    if (row.outcome == store::Outcome::Withheld) {
        present(CallWording::tone(row),
                tr("%1. The tool ran, but an agent would not get its result.").arg(CallWording::result(row)),
                outcome->text, outcome->logRowId);
        return;
    }
    const bool isBlocked = outcome->decision.verdict != policy::Verdict::Allow;
    const bool hasFailed = !isBlocked && outcome->isError;
    QString title = isBlocked ? tr("%1. The server never saw it.") : tr("%1. The tool ran.");
    if (hasFailed) {
        title = tr("%1, but the server reported an error.");
    }
    present(hasFailed ? Tone::Warning : CallWording::tone(isBlocked),
            title.arg(CallWording::result(isBlocked)), outcome->text, outcome->logRowId);
    const QString kinds = CallWording::maskedKinds(row);
    const QString masked =
        kinds.isEmpty() ? QString() : tr("Masked %1. This is the result as an agent gets it.").arg(kinds);
    m_masked->setText((masked + ' ' + CallWording::strippedNote(row)).trimmed());
    m_masked->setVisible(!m_masked->text().isEmpty());
}

void TestCallResult::present(Tone tone, const QString& title, const QString& text, qint64 rowId) {
    m_rowId = rowId;
    setTone(this, tone);
    setTone(m_title, tone);
    m_title->setText(title);
    m_text->setPlainText(visibleText(shortened(text, longestTestCallText), LineBreaks::Keep));
    m_text->setVisible(!text.isEmpty());
    m_showRow->setVisible(rowId != 0);
    m_masked->hide();
    m_busy->hide();
    show();
}

TestCallDialog::TestCallDialog(Workspace& workspace, const QString& server, QString tool, QWidget* parent)
    : Sheet(tr("Send a test call"), "testCallDialog", parent, testCallDialogSize.width()),
      m_workspace(workspace), m_wantedTool(std::move(tool)), m_warning(paragraph()),
      m_formProblem(paragraph({}, TextStyle::Caption)), m_result(new TestCallResult) {
    m_warning->setObjectName("testCallWarning");
    m_warning->setText(
        tr("This is a real call: if it is allowed, the tool runs and it counts against limits."));
    m_formProblem->setObjectName("testCallProblem");
    body()->addWidget(createChoices());
    body()->addWidget(createArguments(), 1);
    body()->addWidget(m_formProblem);
    body()->addWidget(m_warning);
    body()->addWidget(m_result);
    addCancelButton(tr("Close"));
    m_stop = addButton(tr("Stop waiting"), "stopTestCall");
    m_send = addButton(tr("Send"), "sendTestCall", ButtonStyle::Primary);
    resize(testCallDialogSize);

    m_server->addItems(mcpServerNames(workspace.config()));
    m_server->setCurrentIndex(std::max(0, m_server->findText(server)));
    connect(m_server, &QComboBox::currentIndexChanged, this, &TestCallDialog::chooseServer);
    connect(m_tool, &QComboBox::currentIndexChanged, this, &TestCallDialog::chooseTool);
    connect(m_form, &ArgumentsForm::changed, this, &TestCallDialog::presentState);
    connect(m_scan, &QPushButton::clicked, this, [this] { catalog()->scan(); });
    connect(m_send, &QPushButton::clicked, this, &TestCallDialog::send);
    connect(m_stop, &QPushButton::clicked, this, &TestCallDialog::stop);
    connect(this, &QDialog::finished, this, [this] { m_call.reset(); });
    connect(m_result, &TestCallResult::rowRequested, this, [this](qint64 id) {
        accept();
        emit rowRequested(id);
    });
    chooseServer();
}

QWidget* TestCallDialog::createChoices() {
    m_choices = new QWidget;
    auto* grid = new QGridLayout(m_choices);
    grid->setContentsMargins(0, 0, 0, 0);
    grid->setHorizontalSpacing(10);
    m_server = addTestCallMenu(grid, 0, 0, tr("Server"), "testCallServer");
    m_client = addTestCallMenu(grid, 0, 2, tr("As client"), "testCallClient");
    m_tool = addTestCallMenu(grid, 1, 0, tr("Tool"), "testCallTool");
    m_tool->setFont(monoFont());
    m_badge = new RiskBadge;
    grid->addWidget(m_badge, 1, 2, 1, 2, Qt::AlignLeft | Qt::AlignVCenter);
    grid->setColumnStretch(1, 2);
    m_description = new ElidedLabel(TextStyle::Caption);
    grid->addWidget(m_description, 2, 1, 1, 3);
    return m_choices;
}

QWidget* TestCallDialog::createArguments() {
    m_form = new ArgumentsForm;
    m_form->setContentsMargins(12, 10, 12, 10);
    auto* scroller = new QScrollArea;
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setWidgetResizable(true);
    scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroller->setWidget(m_form);
    m_form->setAutoFillBackground(false);
    m_empty = new EmptyState;
    m_scan = m_empty->addButton(tr("List its tools"), "testCallScan");
    m_formOrEmpty = new QStackedWidget;
    m_formOrEmpty->setMinimumHeight(120);
    m_formOrEmpty->addWidget(scroller);
    m_formOrEmpty->addWidget(m_empty);

    QFrame* card = makeSurface(Surface::Card);
    auto* inside = new QVBoxLayout(card);
    inside->setContentsMargins(2, 2, 2, 2);
    inside->addWidget(m_formOrEmpty);
    return card;
}

ToolCatalog* TestCallDialog::catalog() const {
    return m_server->count() == 0 ? nullptr : &m_workspace.catalog(m_server->currentText());
}

void TestCallDialog::chooseServer() {
    for (const QMetaObject::Connection& connection : std::exchange(m_catalogConnections, {})) {
        disconnect(connection);
    }
    if (const ToolCatalog* tools = catalog()) {
        m_catalogConnections = {
            connect(tools, &ToolCatalog::toolsChanged, this, &TestCallDialog::listTools),
            connect(tools, &ToolCatalog::stateChanged, this, &TestCallDialog::presentState)};
    }
    listClients();
    listTools();
}

void TestCallDialog::listClients() {
    const QString ownLabel = gateway::testCallGrant;
    m_client->clear();
    m_client->addItem(ownLabel, ownLabel);
    m_client->setToolTip(tr("The call gets that client's policy, and uses up its limits."));
    for (const store::Grant& grant : m_workspace.config().grantsOf(m_server->currentText())) {
        if (grant.label != ownLabel && !grant.isRevoked) {
            m_client->addItem(visibleText(grant.label), grant.label);
        }
    }
}

void TestCallDialog::listTools() {
    {
        const QSignalBlocker untilListed(m_tool);
        m_tool->clear();
        if (const ToolCatalog* tools = catalog()) {
            for (const CatalogTool& entry : tools->tools()) {
                m_tool->addItem(visibleText(entry.tool.name), entry.tool.name);
            }
        }
        m_tool->setCurrentIndex(std::max(0, m_tool->findData(m_wantedTool)));
    }
    chooseTool();
}

void TestCallDialog::chooseTool() {
    const CatalogTool* entry =
        m_tool->count() > 0 ? catalog()->find(m_tool->currentData().toString()) : nullptr;
    m_badge->setVisible(entry != nullptr);
    m_description->clear();
    if (entry) {
        m_wantedTool = entry->tool.name;
        m_badge->setCategory(entry->assessment.category);
        m_description->setText(
            visibleText(shortened(entry->tool.description, longestToolDescription).simplified()));
        if (std::exchange(m_formSchema, entry->tool.inputSchema) != entry->tool.inputSchema) {
            m_form->setSchema(*entry->tool.inputSchema);
        }
    }
    if (!m_call) {
        m_result->hide();
    }
    presentState();
}

void TestCallDialog::presentState() {
    const bool hasTool = m_tool->count() > 0;
    const bool isSending = m_call != nullptr;
    const Result<SharedJson> arguments = m_form->arguments();
    const QStringList missing = m_form->missingArguments();
    m_formProblem->setText(visibleText(
        arguments
            ? tr("Not filled in: %1. It can be sent all the same.").arg(shortened(missing.join(", "), 200))
            : arguments.error().message));
    setTone(m_formProblem, arguments ? Tone::Neutral : Tone::Danger);
    m_formProblem->setVisible(hasTool && (!arguments || !missing.isEmpty()));
    setTone(m_warning, Tone::Caution);
    m_warning->setVisible(hasTool);
    m_formOrEmpty->setCurrentIndex(hasTool ? 0 : 1);
    m_choices->setEnabled(!isSending && m_server->count() > 0);
    m_send->setEnabled(hasTool && arguments && !isSending);
    m_stop->setVisible(isSending);
    if (!hasTool) {
        presentMissingTools();
    }
}

void TestCallDialog::presentMissingTools() {
    const ToolCatalog* tools = catalog();
    const bool isBusy = tools && (tools->state() == ToolCatalog::State::Loading ||
                                  tools->state() == ToolCatalog::State::Scanning);
    m_empty->setBusy(isBusy);
    m_scan->setVisible(tools && !isBusy);
    if (!tools && hasBuiltInServer(m_workspace.config())) {
        m_empty->setMessage(
            tr("No server to call"),
            tr("Only their client can run built-in tools. To see what their policy would answer, "
               "use “Try it” on its page."));
    } else if (!tools) {
        m_empty->setMessage(tr("No servers yet"), tr("Add a server first; the built-in demo is harmless."));
    } else if (isBusy) {
        m_empty->setMessage(tr("Listing its tools…"), {});
    } else if (tools->state() == ToolCatalog::State::Failed) {
        const mcp::DiscoveryFailure& failed = tools->failure();
        m_empty->setMessage(tr("Its tools could not be listed"), failed.cause, failed.serverStderr);
    } else {
        m_empty->setMessage(tr("No tools are known"), tr("Listing them starts the server for a moment."));
    }
}

void TestCallDialog::send() {
    const Result<SharedJson> arguments = m_form->arguments();
    if (!arguments) {
        return;
    }
    m_call = std::make_unique<gateway::TestCall>(
        m_workspace.home(), gateway::TestCallRequest{.server = m_server->currentText(),
                                                     .tool = m_tool->currentData().toString(),
                                                     .arguments = compactJson(**arguments),
                                                     .grant = m_client->currentData().toString()});
    connect(m_call.get(), &gateway::TestCall::finished, this,
            [this](const Result<gateway::TestCallOutcome>& outcome) {
                const auto show = [this, outcome](const std::optional<store::LogRow>& row) {
                    m_result->showOutcome(outcome, row.value_or(store::LogRow()));
                    m_call.reset();
                    presentState();
                    m_send->setFocus();
                };
                m_workspace.log().readRow(outcome ? outcome->logRowId : 0, {m_call.get(), show});
            });
    m_call->start();
    m_result->showWaiting();
    presentState();
}

void TestCallDialog::stop() {
    m_call.reset();
    m_result->showStopped();
    presentState();
}

} // namespace toolsluice::gui

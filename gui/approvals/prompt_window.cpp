#include "gui/approvals/prompt_window.h"

#include "core/base/text.h"
#include "core/json/json.h"
#include "core/policy/explain/decisions.h"
#include "gui/approvals/answer_controls.h"
#include "gui/state/held_call_facts.h"
#include "gui/state/workspace.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/risk_badge.h"
#include "gui/widgets/tab_order.h"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QPlainTextEdit>
#include <QScreen>
#include <QScrollBar>

namespace toolsluice::gui {

namespace {

constexpr QSize promptSize(540, 480);
constexpr int promptScreenMargin = 40;
constexpr qsizetype longestPromptName = 128;
constexpr qsizetype longestPromptReason = 240;
/// A text box takes seconds to lay out a much longer line.
constexpr qsizetype longestPromptLine = 2000;

QString withLongLinesBroken(const QStringList& whole) {
    QStringList lines;
    for (const QString& line : whole) {
        for (qsizetype start = 0; start < line.size();) {
            qsizetype length = std::min(longestPromptLine, line.size() - start);
            length += line[start + length - 1].isHighSurrogate() ? 1 : 0;
            lines << line.mid(start, length);
            start += length;
        }
    }
    return lines.join('\n');
}

/// The JSON is parsed and written again, so that no escape hides what a string says.
QString readableArguments(const QByteArray& json) {
    const QByteArray pretty = parseJson(json).map(prettyJson).value_or(json);
    return withLongLinesBroken(visibleText(toQString(pretty), LineBreaks::Keep).split('\n'));
}

} // namespace

PromptWindow::PromptWindow(Workspace& workspace)
    : QWidget(nullptr, Qt::Window | Qt::WindowStaysOnTopHint), m_workspace(workspace),
      m_who(new ElidedLabel(TextStyle::Body)), m_pager(new QWidget),
      m_place(plainLabel({}, TextStyle::Caption)), m_tool(paragraph({}, TextStyle::CodeTitle)),
      m_badge(new RiskBadge), m_effect(paragraph({}, TextStyle::Strong)),
      m_reason(paragraph({}, TextStyle::Muted)), m_effectsCaption(plainLabel({}, TextStyle::Section)),
      m_effects(makeCodeBox("promptEffects", tr("All that it does"))),
      m_size(plainLabel({}, TextStyle::Caption)),
      m_arguments(makeCodeBox("promptArguments", tr("Arguments"))),
      m_countdown(new Countdown(workspace.clock())), m_buttons(new AnswerButtons(workspace)) {
    setObjectName("promptWindow");
    setWindowTitle(tr("Allow this call? – Toolsluice"));
    setAttribute(Qt::WA_ShowWithoutActivating);
    setAttribute(Qt::WA_QuitOnClose, false);
    m_tool->setObjectName("promptTool");
    m_effect->setObjectName("promptEffect");
    for (QPlainTextEdit* box : {m_effects, m_arguments}) {
        box->setLineWrapMode(QPlainTextEdit::WidgetWidth);
        box->setWordWrapMode(QTextOption::WrapAnywhere);
    }
    setTone(m_size, Tone::Warning);
    m_size->hide();

    auto* tool = new QHBoxLayout;
    tool->addWidget(m_tool, 1);
    tool->addWidget(m_badge, 0, Qt::AlignTop);
    auto* caption = new QHBoxLayout;
    caption->addWidget(plainLabel(tr("Arguments"), TextStyle::Section), 1);
    caption->addWidget(m_size);
    auto* foot = new QHBoxLayout;
    foot->addWidget(m_countdown, 1);
    foot->addWidget(m_buttons);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(20, 14, 20, 16);
    column->setSpacing(6);
    column->addLayout(makeHeading());
    column->addLayout(tool);
    column->addWidget(m_effect);
    column->addWidget(m_reason);
    column->addSpacing(6);
    column->addWidget(m_effectsCaption);
    column->addWidget(m_effects, 1);
    column->addSpacing(4);
    column->addLayout(caption);
    column->addWidget(m_arguments, 1);
    column->addSpacing(6);
    column->addLayout(foot);
    resize(promptSize);
    // Desktops show their notices in the corners, where they would cover it.
    const QRect area = screen()->availableGeometry();
    move(area.right() - promptSize.width() - promptScreenMargin, area.center().y() - promptSize.height() / 2);

    connect(m_arguments->verticalScrollBar(), &QScrollBar::rangeChanged, m_size,
            [this](int, int last) { m_size->setVisible(last > 0); });
    connect(&workspace.link(), &link::AppListener::heldCallsChanged, this, &PromptWindow::refresh);
    connect(&workspace.link(), &link::AppListener::callHeld, this, &PromptWindow::appear);
}

QLayout* PromptWindow::makeHeading() {
    const auto makeTurner = [this](const QString& text, const QString& name, const QString& spoken,
                                   int steps) {
        QPushButton* button = makeButton(text, name);
        makeInline(button);
        button->setAccessibleName(spoken);
        connect(button, &QPushButton::clicked, this, [this, steps] { turn(steps); });
        return button;
    };
    auto* pager = new QHBoxLayout(m_pager);
    pager->setContentsMargins(0, 0, 0, 0);
    pager->addWidget(makeTurner("‹", "previousPrompt", tr("Previous waiting call"), -1));
    pager->addWidget(m_place);
    pager->addWidget(makeTurner("›", "nextPrompt", tr("Next waiting call"), 1));
    // This keeps the layout still when a second call arrives.
    m_who->setMinimumHeight(m_pager->sizeHint().height());

    auto* heading = new QHBoxLayout;
    heading->addWidget(m_who, 1);
    heading->addWidget(m_pager);
    return heading;
}

void PromptWindow::review(qint64 logRowId) {
    if (const link::HeldCall* call = m_workspace.link().findHeldCall(logRowId)) {
        present(*call);
    }
    refresh();
    if (m_shownRowId != 0) {
        setWindowState(windowState() & ~Qt::WindowMinimized);
        appear();
        activateWindow();
    }
}

void PromptWindow::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Escape) {
        close();
    } else {
        QWidget::keyPressEvent(event);
    }
}

void PromptWindow::appear() {
    if (m_shownRowId != 0) {
        show();
    }
}

void PromptWindow::refresh() {
    const std::vector<link::HeldCall>& calls = m_workspace.link().heldCalls();
    if (calls.empty()) {
        m_shownRowId = 0;
        m_arguments->clear();
        m_effects->clear();
        m_effect->clear();
        hide();
        return;
    }
    if (placeOfShownCall() == std::ssize(calls)) {
        present(calls.front());
    }
    m_place->setText(tr("%1 of %2").arg(placeOfShownCall() + 1).arg(calls.size()));
    m_pager->setVisible(calls.size() > 1);
}

void PromptWindow::turn(std::ptrdiff_t steps) {
    const std::vector<link::HeldCall>& calls = m_workspace.link().heldCalls();
    if (const std::ptrdiff_t count = std::ssize(calls); count > 0) {
        present(calls[static_cast<std::size_t>((placeOfShownCall() + steps + count) % count)]);
        refresh();
    }
}

void PromptWindow::present(const link::HeldCall& call) {
    m_shownRowId = call.logRowId;
    m_who->setText(visibleText(
        (call.isToolCall ? tr("%1 wants to run a tool on %2") : tr("%1 wants to read a resource on %2"))
            .arg(call.grant, call.server)));
    m_tool->setText(visibleText(shortened(call.tool, longestPromptName)));
    m_badge->setCategory(call.category);
    const HeldCallFacts facts = readHeldCallFacts(m_workspace.home(), call);
    const QString rule = shortened(facts.rule, longestPromptReason);
    m_reason->setText(visibleText(
        facts.layer.isEmpty() ? tr("Rule: %1").arg(rule)
                              : tr("Rule (%1): %2").arg(shortened(facts.layer, longestPromptName), rule)));
    presentEffects(call, facts.effects);
    const QString arguments = readableArguments(call.arguments);
    m_size->setText(tr("%L1 characters: scroll to read all").arg(arguments.size()));
    m_arguments->setPlainText(arguments);
    m_countdown->setDeadline(call.deadline);
    if (!m_pager->isAncestorOf(focusWidget())) {
        m_arguments->setFocus();
    }
    m_buttons->setCall(call);
}

void PromptWindow::presentEffects(const link::HeldCall& call, const QStringList& effects) {
    const QString deciding = call.effect ? policy::describe(*call.effect) : QString();
    m_effect->setText(visibleText(tr("This call %1").arg(shortened(deciding, longestPromptReason))));
    m_effect->setVisible(call.effect.has_value());
    QStringList lines;
    for (const QString& effect : effects) {
        lines << "• " + visibleText(effect);
    }
    m_effects->setPlainText(withLongLinesBroken(lines));
    m_effectsCaption->setText(effects.size() == 1
                                  ? tr("What it does")
                                  : tr("You would allow all %L1 of these").arg(effects.size()));
    const bool saysMore =
        !effects.isEmpty() && (effects != QStringList{deciding} || deciding.size() > longestPromptReason);
    m_effectsCaption->setVisible(saysMore);
    m_effects->setVisible(saysMore);
}

std::ptrdiff_t PromptWindow::placeOfShownCall() const {
    const std::vector<link::HeldCall>& calls = m_workspace.link().heldCalls();
    return std::ranges::find(calls, m_shownRowId, &link::HeldCall::logRowId) - calls.begin();
}

bool PromptWindow::focusNextPrevChild(bool isForward) {
    return moveFocusInLayoutOrder(*this, isForward);
}

} // namespace toolsluice::gui

#include "gui/approvals/answer_controls.h"

#include "core/base/text.h"
#include "core/policy/explain/decisions.h"
#include "core/store/state/approvals.h"
#include "gui/state/workspace.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/prompts.h"

#include <QHBoxLayout>
#include <QMenu>

namespace toolsluice::gui {

namespace {

QString describeAlwaysEdit(const Amendment& amendment) {
    // The dialog cuts a long text, so whom it affects comes first.
    QStringList lines;
    for (const QString& sentence : amendment.sentences) {
        lines << visibleText(sentence);
    }
    const QString who = visibleText(amendment.audience.join(' '));
    const QString then =
        (amendment.notes + QStringList{AnswerButtons::tr("The waiting call is then allowed.")}).join(' ');
    return QStringList{who, lines.join('\n'), then}.join("\n\n");
}

/// False if no rule of a policy asked, so that no edit would stop the question.
bool canAllowAlways(const link::HeldCall& call) {
    return policy::parseRuleName(call.rule).has_value();
}

void confirmAlways(Workspace& workspace, qint64 logRowId, const Result<Amendment>& planned, QWidget* parent) {
    const auto finish = [&workspace, logRowId, parent](const Result<>& saved) {
        if (saved) {
            workspace.link().answer(logRowId, link::Answer::AllowOnce);
        } else {
            tell(parent, AnswerButtons::tr("The policy was not changed"), saved.error().message);
        }
    };
    if (!planned || planned->files.empty()) {
        finish(planned.map([](const Amendment&) {}));
        return;
    }
    const auto apply = [&workspace, parent, planned, finish] {
        workspace.policies().amend(*planned, {parent, finish});
    };
    ask(parent, AnswerButtons::tr("Always allow calls like this?"), describeAlwaysEdit(*planned),
        {{AnswerButtons::tr("Change policy and allow"), "confirmAlways", ButtonStyle::Primary, apply}});
}

/// Shows the narrowest edit that lets calls like the held one through. If the user agrees, saves it and
/// allows the call.
void offerToAllowAlways(Workspace& workspace, qint64 logRowId, QWidget* parent) {
    const auto confirm = [&workspace, logRowId, parent](const Result<Amendment>& planned) {
        // By now the window may show another call.
        if (workspace.link().findHeldCall(logRowId) != nullptr) {
            confirmAlways(workspace, logRowId, planned, parent);
        }
    };
    if (const link::HeldCall* call = workspace.link().findHeldCall(logRowId)) {
        workspace.policies().planAmendment(CallToLearn::of(*call), {}, {parent, confirm});
    }
}

/// This is longer than a double click, and long enough to notice that another call is under the pointer.
constexpr std::chrono::milliseconds armingTime(800);

} // namespace

AnswerButtons::AnswerButtons(Workspace& workspace, QWidget* parent)
    : QWidget(parent), m_workspace(workspace) {
    QPushButton* deny = makeButton(tr("Deny"), "denyCall");
    QPushButton* allow = makeButton(tr("Allow once"), "allowOnce");
    QPushButton* longer = makeMenuButton(tr("More"), "allowLonger");
    longer->setAccessibleName(tr("Allow for longer"));
    m_longer = longer->menu();
    QAction* forAWhile = m_longer->addAction(tr("Allow for %1 minutes").arg(store::allowanceTime.count()));
    forAWhile->setObjectName("allowForAWhile");
    m_always = m_longer->addAction(tr("Always allow…"));
    m_always->setObjectName("allowAlways");

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 0, 0);
    row->setSpacing(8);
    for (QPushButton* button : {deny, allow, longer}) {
        row->addWidget(button);
    }

    connect(deny, &QPushButton::clicked, this, [this] { answer(link::Answer::Deny); });
    connect(allow, &QPushButton::clicked, this, [this] { answer(link::Answer::AllowOnce); });
    connect(forAWhile, &QAction::triggered, this, [this] { answer(link::Answer::AllowForAWhile); });
    connect(m_always, &QAction::triggered, this, [this] {
        if (isEnabled()) {
            offerToAllowAlways(m_workspace, m_logRowId, window());
        }
    });
    m_arming.setSingleShot(true);
    m_arming.setInterval(armingTime);
    connect(&m_arming, &QTimer::timeout, this, [this] { setEnabled(true); });
}

void AnswerButtons::setCall(const link::HeldCall& call) {
    if (std::exchange(m_logRowId, call.logRowId) != call.logRowId) {
        m_always->setVisible(canAllowAlways(call));
        disarm();
    }
}

void AnswerButtons::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    disarm();
}

void AnswerButtons::disarm() {
    m_longer->close();
    setEnabled(false);
    m_arming.start();
}

void AnswerButtons::answer(link::Answer answer) {
    if (isEnabled()) {
        m_workspace.link().answer(m_logRowId, answer);
    }
}

Countdown::Countdown(Clock clock, QWidget* parent) : QLabel(parent), m_clock(std::move(clock)) {
    setObjectName("countdown");
    setTextStyle(this, TextStyle::Caption);
    m_tick.setInterval(std::chrono::milliseconds(250));
    connect(&m_tick, &QTimer::timeout, this, &Countdown::refresh);
}

void Countdown::setDeadline(Instant deadline) {
    m_deadline = deadline;
    refresh();
}

void Countdown::showEvent(QShowEvent* event) {
    QLabel::showEvent(event);
    refresh();
    m_tick.start();
}

void Countdown::hideEvent(QHideEvent* event) {
    QLabel::hideEvent(event);
    m_tick.stop();
}

void Countdown::refresh() {
    const auto left =
        std::chrono::ceil<std::chrono::seconds>(std::max(m_deadline - m_clock(), Duration::zero()));
    setText(tr("Denied in %L1 s without an answer").arg(left.count()));
}

} // namespace toolsluice::gui

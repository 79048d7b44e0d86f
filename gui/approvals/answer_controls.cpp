#include "gui/approvals/answer_controls.h"

#include "core/base/text.h"
#include "core/detect/masking.h"
#include "core/engine/local_environment.h"
#include "core/json/json.h"
#include "core/policy/explain/describe.h"
#include "core/policy/learn/amend.h"
#include "core/store/state/approvals.h"
#include "gui/state/workspace.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/prompts.h"

#include <QHBoxLayout>
#include <QMenu>

namespace toolsluice::gui {

namespace {

struct AlwaysEdit {
    QString path;
    policy::Policy before;
    policy::Policy after;
};

/// The edit is made from the masked arguments, so that no secret is written into a policy.
Result<AlwaysEdit> editThatAllows(const Workspace& workspace, const link::HeldCall& call) {
    const detect::MaskedArguments masked =
        detect::maskArguments(parseJson(call.arguments).value_or(Json::object()));
    const policy::CallLine line{.tool = call.tool,
                                .arguments = SharedJson(parseJson(masked.json).value_or(Json::object())),
                                .redacted = masked.redacted};
    const store::Server* server = workspace.config().findKnownServer(call.server);
    const policy::AmendRequest request{
        .environment = engine::environmentOf(server ? server->source : mcp::ServerSource())};
    return PolicyCommands::load(call.policyPath).and_then([&](const policy::Policy& before) {
        return policy::amend(before, line, request).map([&](const policy::Policy& after) {
            return AlwaysEdit{call.policyPath, before, after};
        });
    });
}

QString describeAlwaysEdit(const AlwaysEdit& edit) {
    QStringList lines;
    for (const policy::PolicyChange& change : policy::changesBetween(edit.before, edit.after)) {
        lines << visibleText(change.sentence);
    }
    return AnswerButtons::tr(
               "%1\n\nThis changes %2 for every client that uses it, and allows the waiting call.")
        .arg(lines.join('\n'), edit.path);
}

/// False if no rule of a policy asked, so that no edit would stop the question.
bool canAllowAlways(const link::HeldCall& call) {
    return policy::addressOf(call.rule).has_value();
}

/// Shows the narrowest edit that lets calls like the held one through. If the user agrees, saves it and
/// allows the call.
void offerToAllowAlways(Workspace& workspace, qint64 logRowId, QWidget* parent) {
    const link::HeldCall* call = workspace.link().findHeldCall(logRowId);
    if (call == nullptr) {
        return;
    }
    const QString failed = AnswerButtons::tr("The policy was not changed");
    const Result<AlwaysEdit> edit = editThatAllows(workspace, *call);
    if (!edit) {
        tell(parent, failed, edit.error().message);
        return;
    }
    if (edit->after == edit->before) {
        workspace.link().answer(logRowId, link::Answer::AllowOnce);
        return;
    }
    const auto allow = [&workspace, logRowId, parent, failed](const Result<>& saved) {
        if (saved) {
            workspace.link().answer(logRowId, link::Answer::AllowOnce);
        } else {
            tell(parent, failed, saved.error().message);
        }
    };
    const auto apply = [&workspace, parent, edit, allow] {
        workspace.policies().widen(edit->path, edit->before, edit->after, {parent, allow});
    };
    ask(parent, AnswerButtons::tr("Always allow calls like this?"), describeAlwaysEdit(*edit),
        {{AnswerButtons::tr("Change policy and allow"), "confirmAlways", ButtonStyle::Primary, apply}});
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

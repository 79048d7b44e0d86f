#include "gui/approvals/answer_controls.h"

#include "core/base/text.h"
#include "core/policy/explain/decisions.h"
#include "gui/review/amend_dialog.h"
#include "gui/state/workspace.h"
#include "gui/widgets/controls.h"

#include <QLineEdit>
#include <QRegularExpression>
#include <QVBoxLayout>

namespace toolsluice::gui {

namespace {

/// This is longer than a double click, and long enough to notice that another call is under the pointer.
constexpr std::chrono::milliseconds armingTime(800);

/// A button whose text wraps, so that none of it is cut off.
class WrappingButton : public QPushButton {
public:
    explicit WrappingButton(QLabel* text) {
        setAutoDefault(false);
        setFocusPolicy(Qt::TabFocus);
        setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Preferred);
        text->setAlignment(Qt::AlignCenter);
        text->setAttribute(Qt::WA_TransparentForMouseEvents);
        auto* inside = new QVBoxLayout(this);
        inside->setContentsMargins(11, 6, 11, 6);
        inside->addWidget(text);
    }

    QSize sizeHint() const override { return layout()->sizeHint(); }
    QSize minimumSizeHint() const override { return layout()->minimumSize(); }
};

/// A label breaks lines only between words, and would cut a long path off.
QString withBreaksInPaths(QString text) {
    static const QRegularExpression longRun(R"((\S{24})(?=\S))");
    constexpr QChar zeroWidthSpace(0x200b);
    return text.replace(longRun, QString("\\1") + zeroWidthSpace);
}

} // namespace

AnswerButtons::AnswerButtons(Workspace& workspace, QWidget* status)
    : m_workspace(workspace), m_passText(paragraph()), m_pass(new WrappingButton(m_passText)),
      m_always(makeButton(tr("Always allow…"), "allowAlways", ButtonStyle::Link)),
      m_addReason(makeButton(tr("Deny with a reason…"), "addDenyReason", ButtonStyle::Link)),
      m_reason(new QLineEdit) {
    constexpr int longestReason = 1000;
    m_pass->setObjectName("allowForAWhile");
    QPushButton* deny = makeButton(tr("Deny"), "denyCall", ButtonStyle::Danger);
    QPushButton* allow = makeButton(tr("Allow once"), "allowOnce");
    m_reason->setObjectName("denyReason");
    m_reason->setAccessibleName(tr("The reason for the agent"));
    m_reason->setPlaceholderText(tr("What to tell the agent. Enter denies the call."));
    m_reason->setMaxLength(longestReason);

    auto* links = new QHBoxLayout;
    links->addWidget(m_addReason);
    links->addStretch();
    links->addWidget(m_always);
    auto* row = new QHBoxLayout;
    row->addWidget(status, 1);
    row->addWidget(deny);
    row->addWidget(allow);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(8);
    column->addWidget(m_pass);
    column->addLayout(links);
    column->addWidget(m_reason);
    column->addLayout(row);

    connect(deny, &QPushButton::clicked, this, [this] { answer(link::Answer::Deny); });
    connect(m_reason, &QLineEdit::returnPressed, deny, &QPushButton::click);
    connect(allow, &QPushButton::clicked, this, [this] { answer(link::Answer::AllowOnce); });
    connect(m_pass, &QPushButton::clicked, this, [this] { answer(link::Answer::AllowForAWhile); });
    connect(m_always, &QPushButton::clicked, this, &AnswerButtons::offerToAllowAlways);
    connect(m_addReason, &QPushButton::clicked, this, [this] {
        m_reason->show();
        m_reason->setFocus();
        window()->activateWindow();
    });
    m_arming.setSingleShot(true);
    m_arming.setInterval(armingTime);
    connect(&m_arming, &QTimer::timeout, this, [this] { setEnabled(true); });
}

void AnswerButtons::setCall(const link::HeldCall& call) {
    if (std::exchange(m_logRowId, call.logRowId) == call.logRowId) {
        return;
    }
    // No edit would stop a built-in rule from asking.
    m_always->setVisible(policy::parseRuleName(call.rule).has_value());
    const QString pass = tr("Allow for %1 minutes to %2")
                             .arg(store::passTime.count())
                             .arg(visibleText(QLocale(QLocale::English).createSeparatedList(call.pass)));
    m_passText->setText(withBreaksInPaths(pass));
    m_pass->setAccessibleName(pass);
    m_pass->setVisible(!call.pass.isEmpty());
    m_reason->clear();
    m_reason->hide();
    disarm();
}

void AnswerButtons::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    disarm();
}

void AnswerButtons::disarm() {
    setEnabled(false);
    m_arming.start();
}

void AnswerButtons::answer(link::Answer answer) {
    if (isEnabled()) {
        m_workspace.link().answer(m_logRowId, answer,
                                  answer == link::Answer::Deny ? m_reason->text() : QString());
    }
}

void AnswerButtons::offerToAllowAlways() {
    const link::HeldCall* call = m_workspace.link().findHeldCall(m_logRowId);
    if (call == nullptr || !isEnabled()) {
        return;
    }
    const QString summary = call->tool + (call->effect ? "  " + policy::describe(*call->effect) : QString());
    auto* dialog = new AmendDialog(m_workspace, CallToLearn::of(*call), visibleText(summary), {}, window());
    dialog->offerToAllowCall();
    // By then the window may show another call.
    connect(dialog, &AmendDialog::applied, this,
            [this, id = m_logRowId] { m_workspace.link().answer(id, link::Answer::AllowOnce); });
    dialog->open();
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
    setText(tr("Denied in %L1 s").arg(left.count()));
}

} // namespace toolsluice::gui

#include "gui/approvals/answer_buttons.h"

#include "core/store/state/approvals.h"
#include "gui/approvals/always_allow.h"
#include "gui/state/workspace.h"
#include "gui/widgets/controls.h"

#include <QHBoxLayout>
#include <QMenu>

namespace toolsluice::gui {

namespace {

/// Longer than a double click, and than it takes to see that something else is now under the pointer.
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

} // namespace toolsluice::gui

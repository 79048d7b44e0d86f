#include "gui/approvals/retry_offer.h"

#include "core/store/state/approvals.h"
#include "gui/state/workspace.h"

namespace toolsluice::gui {

RetryOffer::RetryOffer(Workspace& workspace, QWidget* parent)
    : Banner(parent), m_workspace(workspace), m_allow(addButton(tr("Allow one retry"), "allowRetry")) {
    setObjectName("retryOffer");
    connect(m_allow, &QPushButton::clicked, this, &RetryOffer::allow);
    connect(&workspace.link(), &link::AppListener::logChanged, this, &RetryOffer::refresh);
}

void RetryOffer::showRow(const store::LogRow& row) {
    const bool wasUnanswered =
        row.approval == store::Approval::Expired || row.approval == store::Approval::Unanswered;
    m_rowId = wasUnanswered ? row.id : 0;
    m_isShownWhole = row.redacted.isEmpty();
    refresh();
}

void RetryOffer::allow() {
    const Result<> allowed = store::allowRetry(m_workspace.database(), m_rowId, m_workspace.now());
    refresh();
    if (!allowed) {
        showMessage(Tone::Danger, allowed.error().message);
    }
}

void RetryOffer::refresh() {
    using store::RetryState;
    const RetryState state = m_rowId == 0
                                 ? RetryState::Unavailable
                                 : store::retryState(m_workspace.database(), m_rowId, m_workspace.now())
                                       .value_or(RetryState::Unavailable);
    m_allow->setVisible(state == RetryState::Offered);
    switch (state) {
    case RetryState::Offered:
        showMessage(Tone::Warning,
                    m_isShownWhole
                        ? tr("You can still allow it.")
                        : tr("You can still allow it, but some of its arguments are masked or cut here."));
        break;
    case RetryState::Allowed:
        showMessage(Tone::Good, tr("One retry is allowed. Tell the agent to repeat the call, with the same "
                                   "arguments, within %1 minutes.")
                                    .arg(store::allowanceTime.count()));
        break;
    case RetryState::Used:
        showMessage(Tone::Neutral, tr("The retry that you allowed has been made."));
        break;
    case RetryState::Unavailable:
        hide();
        break;
    }
}

} // namespace toolsluice::gui

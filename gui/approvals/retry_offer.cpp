#include "gui/approvals/retry_offer.h"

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
    const qint64 id = wasUnanswered ? row.id : 0;
    // The offer for another row must not be clicked while this one's is being read.
    if (std::exchange(m_rowId, id) != id) {
        hide();
    }
    m_isShownWhole = row.redacted.isEmpty();
    refresh();
}

void RetryOffer::allow() {
    const auto finish = [this, id = m_rowId](const Result<>& allowed) {
        m_allow->setEnabled(true);
        if (allowed) {
            refresh();
        } else if (id == m_rowId) {
            showMessage(Tone::Danger, allowed.error().message);
        } else {
            m_workspace.raiseAlert(allowed.error());
        }
    };
    m_allow->setEnabled(false);
    m_workspace.log().allowRetry(m_rowId, {this, finish});
}

void RetryOffer::refresh() {
    const auto show = [this, id = m_rowId](store::RetryState state) {
        if (id == m_rowId) {
            showState(state);
        }
    };
    if (m_rowId != 0) {
        m_workspace.log().readRetryState(m_rowId, {this, show});
    }
}

void RetryOffer::showState(store::RetryState state) {
    using store::RetryState;
    m_allow->setVisible(state == RetryState::Offered && m_isShownWhole);
    switch (state) {
    case RetryState::Offered:
        showMessage(Tone::Warning,
                    m_isShownWhole ? tr("You can still allow it.")
                                   : tr("Its arguments are masked or cut here, so it cannot be allowed from "
                                        "the log. Have the agent repeat it, and answer the prompt."));
        break;
    case RetryState::Allowed:
        showMessage(Tone::Good, tr("One retry is allowed. Tell the agent to repeat the call, with the same "
                                   "arguments, within %1 minutes.")
                                    .arg(store::passTime.count()));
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

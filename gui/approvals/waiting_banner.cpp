#include "gui/approvals/waiting_banner.h"

#include "core/base/text.h"
#include "gui/approvals/answer_controls.h"
#include "gui/state/workspace.h"
#include "gui/widgets/controls.h"

#include <QGridLayout>

namespace toolsluice::gui {

namespace {

constexpr qsizetype longestBannerText = 300;

} // namespace

WaitingBanner::WaitingBanner(Workspace& workspace, QWidget* parent)
    : QFrame(parent), m_workspace(workspace), m_summary(new ElidedLabel(TextStyle::Strong)),
      m_arguments(new ElidedLabel(TextStyle::Code)), m_countdown(new Countdown(workspace.clock())),
      m_review(makeButton({}, "reviewCall", ButtonStyle::Link)), m_buttons(new AnswerButtons(workspace)) {
    setObjectName("waitingBanner");
    setProperty("surface", "card");
    setTone(this, Tone::Warning);
    m_review->setFont(smallFont());
    // The buttons keep their room in a narrow window.
    m_countdown->setMinimumWidth(1);

    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(12, 9, 10, 9);
    grid->setHorizontalSpacing(10);
    grid->setVerticalSpacing(3);
    grid->setColumnStretch(0, 1);
    grid->addWidget(m_summary, 0, 0);
    grid->addWidget(m_review, 0, 1, Qt::AlignRight);
    grid->addWidget(m_arguments, 1, 0);
    grid->addWidget(m_countdown, 2, 0);
    grid->addWidget(m_buttons, 1, 1, 2, 1, Qt::AlignBottom);

    connect(m_review, &QPushButton::clicked, this, [this] { emit reviewRequested(m_shownRowId); });
    connect(&workspace.link(), &link::AppListener::heldCallsChanged, this, &WaitingBanner::refresh);
    refresh();
}

void WaitingBanner::refresh() {
    const std::vector<link::HeldCall>& calls = m_workspace.link().heldCalls();
    if (calls.empty()) {
        m_arguments->clear();
        hide();
        return;
    }
    const link::HeldCall& call = calls.front();
    m_shownRowId = call.logRowId;
    const QString wish =
        call.isToolCall ? tr("%1 wants to run %2").arg(call.grant, shortened(call.tool, longestBannerText))
                        : tr("%1 wants to read a resource").arg(call.grant);
    m_summary->setText(visibleText(wish));
    setAccessibleName(m_summary->text());
    m_arguments->setText(visibleText(shortened(toQString(call.arguments), longestBannerText)));
    m_countdown->setDeadline(call.deadline);
    m_review->setText(calls.size() == 1 ? tr("Review…") : tr("Review all %L1…").arg(calls.size()));
    m_review->setAccessibleName(m_review->text());
    m_buttons->setCall(call);
    // Showing it before it has a parent would make it a window.
    if (parentWidget() != nullptr) {
        show();
    }
}

} // namespace toolsluice::gui

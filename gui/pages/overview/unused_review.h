#pragma once

#include "gui/pages/overview/edit_review.h"

namespace toolsluice::gui {

/// Offers to hide a server's unused tools, with a tick for each.
class UnusedReview : public EditReview {
    Q_OBJECT

public:
    /// `server` must have unused tools.
    UnusedReview(Workspace& workspace, const audit::ServerSummary& server, QWidget* parent);

private:
    void followTicks();

    audit::UnusedTools m_unused;
    QStringList m_ticked;
    QLabel* m_count;
};

} // namespace toolsluice::gui

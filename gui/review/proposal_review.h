#pragma once

#include "gui/review/change_review.h"

class QCheckBox;

namespace toolsluice::gui {

class Banner;

/// The least policy that covers a client's observed calls. Applying it ends the observation.
class ProposalReview : public ChangeReview {
    Q_OBJECT

public:
    /// `trial` names the grant. It has no `before` if the grant has no policy that can be read.
    ProposalReview(Workspace& workspace, const store::PolicyTrial& trial, const store::LogProposal& made,
                   QWidget* parent);

protected:
    void confirm() override;

private:
    void addDeniedCalls(const std::vector<store::ReplayedRow>& denied);

    std::optional<policy::Policy> m_stored;
    QCheckBox* m_isForAll;
    Banner* m_problem;
};

/// Reads the grant's observed calls, and opens the review of a policy for them.
void proposePolicy(Workspace& workspace, const QString& server, const QString& grant, QWidget* parent);

} // namespace toolsluice::gui

#pragma once

#include "gui/state/commands/policy_commands.h"
#include "gui/widgets/sheet.h"

namespace toolsluice::gui {

class Banner;
class SegmentedControl;
class Workspace;
class WrappedText;

/// Shows, as sentences, the edit that gives calls like a logged one another verdict, and makes it on a click.
class AmendDialog : public Sheet {
    Q_OBJECT

public:
    /// `request.fullLimit` is the caller's to set; the dialog fills in the rest.
    AmendDialog(Workspace& workspace, store::LogRow row, policy::AmendRequest request, QWidget* parent);

signals:
    void applied(const toolsluice::gui::Amendment& amendment);

private:
    static QString titleFor(policy::Verdict wanted);
    void describeServer();
    void plan();
    void present(const Result<Amendment>& planned);
    void apply();

    Workspace& m_workspace;
    store::LogRow m_row;
    policy::AmendRequest m_request;
    Amendment m_amendment;
    SegmentedControl* m_breadth;
    QFrame* m_card;
    WrappedText* m_changes;
    Banner* m_problem;
    QLabel* m_effect = nullptr;
    QPushButton* m_apply = nullptr;
};

} // namespace toolsluice::gui

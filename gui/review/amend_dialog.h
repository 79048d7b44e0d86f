#pragma once

#include "gui/state/amendment.h"
#include "gui/widgets/sheet.h"

#include <map>

class QComboBox;

namespace toolsluice::gui {

class Banner;
class FittedScroll;
class Workspace;

/// Shows the edit that gives calls like one another verdict, and makes it on a click. It offers each breadth
/// only where the edit is no wider than its label.
class AmendDialog : public Sheet {
    Q_OBJECT

public:
    /// `summary` is the call in one line that is safe to show. The dialog fills in the request's breadth and
    /// choice.
    AmendDialog(Workspace& workspace, CallToLearn call, const QString& summary, policy::AmendRequest request,
                QWidget* parent);

    /// For a call that waits: the button then also works if there is nothing to change.
    void offerToAllowCall();

signals:
    void applied(const toolsluice::gui::Amendment& amendment);

private:
    void plan(policy::Breadth breadth);
    void offerBreadths();
    void choose(policy::Breadth breadth);
    void present();
    void showChanges(const Amendment& amendment);
    void apply();

    Workspace& m_workspace;
    CallToLearn m_call;
    policy::AmendRequest m_request;
    std::map<policy::Breadth, Result<Amendment>> m_plans;
    bool m_hasBreadths = false;
    bool m_allowsCall = false;
    QComboBox* m_choice;
    QWidget* m_choiceField;
    FittedScroll* m_changes;
    Banner* m_problem;
    Banner* m_audience;
    QLabel* m_notes;
    QPushButton* m_apply = nullptr;
};

} // namespace toolsluice::gui

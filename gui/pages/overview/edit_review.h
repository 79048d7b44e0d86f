#pragma once

#include "core/audit/report.h"
#include "gui/widgets/sheet.h"

namespace toolsluice::gui {

class Banner;
class Workspace;

/// Lists in words what some edits would change in each policy file, and saves them if the user confirms.
class EditReview : public Sheet {
    Q_OBJECT

public:
    /// `reason` is plain text, and goes above the changes.
    EditReview(Workspace& workspace, const QString& title, const QString& reason,
               std::vector<audit::PolicyEdit> edits, QWidget* parent);

private:
    void save();

    Workspace& m_workspace;
    std::vector<audit::PolicyEdit> m_edits;
    Banner* m_problem;
};

} // namespace toolsluice::gui

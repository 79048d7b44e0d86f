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

protected:
    /// Shows `choices` in place of the list of changes. They must keep the edits up to date.
    void replaceChangeList(QWidget* choices);
    void setEdits(std::vector<audit::PolicyEdit> edits);

private:
    void save();

    Workspace& m_workspace;
    std::vector<audit::PolicyEdit> m_edits;
    QWidget* m_changes;
    Banner* m_problem;
    QPushButton* m_apply = nullptr;
};

} // namespace toolsluice::gui

#pragma once

#include "gui/state/commands/policy_commands.h"
#include "gui/widgets/banner.h"

class QUndoStack;

namespace toolsluice::gui {

/// Says what was last done to a policy from Activity, and takes it back.
class AmendmentHistory : public Banner {
    Q_OBJECT

public:
    explicit AmendmentHistory(Workspace& workspace, QWidget* parent = nullptr);

    QUndoStack* undoStack() const { return m_stack; }
    /// It has been applied already.
    void record(const Amendment& amendment);

signals:
    void policyChanged();

private:
    class Step;

    void report(Tone tone, const QString& text, bool offersUndo);

    Workspace& m_workspace;
    QUndoStack* m_stack;
    QPushButton* m_undo;
};

} // namespace toolsluice::gui

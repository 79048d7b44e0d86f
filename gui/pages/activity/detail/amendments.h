#pragma once

#include "gui/state/commands/policy_commands.h"
#include "gui/widgets/banner.h"

#include <QWidget>

class QLabel;
class QPushButton;
class QUndoStack;

namespace toolsluice::gui {

class Workspace;

/// The buttons that turn a logged call into a rule, or into a test case.
class NextTime : public QWidget {
    Q_OBJECT

public:
    explicit NextTime(Workspace& workspace, QWidget* parent = nullptr);

    /// `hasRuleChanged` as in CallReason.
    void showRow(const store::LogRow& row, bool hasRuleChanged);

signals:
    void amended(const toolsluice::gui::Amendment& amendment);

private:
    void propose(policy::Verdict wanted);
    void copyCase();
    void showNote(const QString& text);
    void showTrustOffer(const Result<TrustRequest>& request);
    void proposeTrust();
    void proposeHost();

    Workspace& m_workspace;
    store::LogRow m_row;
    bool m_hasRuleChanged = false;
    /// By the verdict that each one asks for.
    std::map<policy::Verdict, QPushButton*> m_buttons;
    TrustRequest m_trustRequest;
    QPushButton* m_trust;
    QPushButton* m_allowHost;
    QPushButton* m_copy;
    QLabel* m_note;
};

/// Says what was last done to a policy from Activity, and takes it back.
class AmendmentHistory : public Banner {
    Q_OBJECT

public:
    explicit AmendmentHistory(Workspace& workspace, QWidget* parent = nullptr);

    QUndoStack* undoStack() const { return m_stack; }
    /// Records an amendment that has been applied already.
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

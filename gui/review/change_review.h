#pragma once

#include "core/policy/compare/changes.h"
#include "core/store/log/log_learning.h"
#include "gui/review/change_list.h"
#include "gui/widgets/sheet.h"

class QPlainTextEdit;

namespace toolsluice::gui {

class FittedScroll;
class Workspace;

/// An edit of a policy, or the switch to another, that is about to be saved.
struct PendingChange {
    /// Its `before` must be set.
    store::PolicyTrial trial;
    /// What it is and whom it affects, in one line.
    QString subject;
    policy::OtherGuardrails others = policy::OtherGuardrails::Some;

    policy::PolicyChanges changes() const {
        return changesBetween(trial.before.value(), trial.after, others);
    }
};

/// Shows the changes with the logged calls that they would let through. It saves nothing itself.
class ChangeReview : public Sheet {
    Q_OBJECT

public:
    ChangeReview(Workspace& workspace, PendingChange pending, ChangeList::Undo undo, QWidget* parent);

    /// It lacks the changes that the user has undone here.
    const store::PolicyTrial& trial() const { return m_pending.trial; }

signals:
    void changeUndone();

protected:
    /// What Apply does. This one accepts the dialog.
    virtual void confirm() { accept(); }
    Workspace& workspace() const { return m_workspace; }
    /// For a review that has a name of its own.
    void fixTitle(const QString& title);
    QPushButton* cancelButton() const { return m_cancel; }

private:
    void showChanges();
    void undo(const policy::PolicyChanges& changes);
    void toggleJson();

    Workspace& m_workspace;
    PendingChange m_pending;
    ChangeList::Undo m_undo;
    FittedScroll* m_rows;
    QPlainTextEdit* m_json;
    QPushButton* m_jsonLink;
    QPushButton* m_cancel;
    QPushButton* m_apply;
    bool m_hasFixedTitle = false;
};

/// Runs `proceed` at once if nothing is looser, and else once the user has reviewed the changes. `cancelled`
/// runs if they decline.
void confirmLoosening(Workspace& workspace, const PendingChange& pending, QWidget* parent,
                      const std::function<void()>& proceed, const std::function<void()>& cancelled = {});

/// The same for several, each with a review of its own, from the last to the first.
void confirmLoosenings(Workspace& workspace, const std::vector<PendingChange>& pending, QWidget* parent,
                       std::function<void()> proceed, const std::function<void()>& cancelled);

/// The switch of one grant, or with none of the server, to the policy at `path`.
PendingChange switchOfPolicy(const Workspace& workspace, const QString& server,
                             const std::optional<QString>& grant, const QString& path);

} // namespace toolsluice::gui

#include "gui/pages/activity/amendment_history.h"

#include "core/base/text.h"
#include "gui/state/workspace.h"

#include <QFileInfo>
#include <QUndoStack>

namespace toolsluice::gui {

class AmendmentHistory::Step : public QObject, public QUndoCommand {
public:
    Step(AmendmentHistory& history, Amendment amendment)
        : QUndoCommand(AmendmentHistory::tr("policy change")), m_history(history),
          m_amendment(std::move(amendment)) {}

    void redo() override {
        if (std::exchange(m_isApplied, false)) {
            report({}, true);
        } else {
            write(m_amendment, true);
        }
    }

    void undo() override { write(m_amendment.reversed(), false); }

private:
    void write(const Amendment& amendment, bool isRedo) {
        // A double click must not undo the step before this one too.
        m_history.m_undo->hide();
        m_history.m_workspace.policies().amend(
            amendment, {this, [this, isRedo](const Result<>& written) { report(written, isRedo); }});
    }

    void report(const Result<>& written, bool isRedo) {
        setObsolete(!written);
        if (!written) {
            m_history.report(Tone::Danger, written.error().message, false);
            return;
        }
        const QString text =
            isRedo ? AmendmentHistory::tr("The policy “%1” of %2 was changed. It applies to the next call.")
                   : AmendmentHistory::tr("The policy “%1” of %2 is as it was.");
        const QString name = QFileInfo(m_amendment.path).completeBaseName();
        m_history.report(isRedo ? Tone::Good : Tone::Accent, text.arg(name, m_amendment.server), isRedo);
    }

    AmendmentHistory& m_history;
    Amendment m_amendment;
    /// Only until the first redo(), which pushing it on the stack calls.
    bool m_isApplied = true;
};

AmendmentHistory::AmendmentHistory(Workspace& workspace, QWidget* parent)
    : Banner(parent), m_workspace(workspace), m_stack(new QUndoStack(this)),
      m_undo(addButton(tr("Undo"), "undoAmendment")) {
    setObjectName("amendmentHistory");
    connect(m_undo, &QPushButton::clicked, m_stack, &QUndoStack::undo);
    connect(addButton(tr("Dismiss"), "dismissAmendment", ButtonStyle::Link), &QPushButton::clicked, this,
            &QWidget::hide);
}

void AmendmentHistory::record(const Amendment& amendment) {
    m_stack->push(new Step(*this, amendment));
}

void AmendmentHistory::report(Tone tone, const QString& text, bool offersUndo) {
    showMessage(tone, text);
    m_undo->setVisible(offersUndo);
    emit policyChanged();
}

} // namespace toolsluice::gui

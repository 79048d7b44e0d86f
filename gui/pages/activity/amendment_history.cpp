#include "gui/pages/activity/amendment_history.h"

#include "core/base/text.h"

#include <QFileInfo>
#include <QUndoStack>

namespace toolsluice::gui {

class AmendmentHistory::Step : public QUndoCommand {
public:
    Step(AmendmentHistory& history, Amendment amendment)
        : QUndoCommand(AmendmentHistory::tr("policy change")), m_history(history),
          m_amendment(std::move(amendment)) {}

    void redo() override {
        const Result<> done = std::exchange(m_isApplied, false) ? Result<>() : m_amendment.apply();
        finish(done, AmendmentHistory::tr("The policy “%1” of %2 was changed. It applies to the next call."),
               true);
    }

    void undo() override {
        finish(m_amendment.reversed().apply(), AmendmentHistory::tr("The policy “%1” of %2 is as it was."),
               false);
    }

private:
    void finish(const Result<>& done, const QString& news, bool offersUndo) {
        setObsolete(!done);
        if (done) {
            const QString name = QFileInfo(m_amendment.path).completeBaseName();
            m_history.report(offersUndo ? Tone::Good : Tone::Accent, news.arg(name, m_amendment.server),
                             offersUndo);
        } else {
            m_history.report(Tone::Danger, done.error().message, false);
        }
    }

    AmendmentHistory& m_history;
    Amendment m_amendment;
    /// Only until the first redo(), which pushing it on the stack calls.
    bool m_isApplied = true;
};

AmendmentHistory::AmendmentHistory(QWidget* parent)
    : Banner(parent), m_stack(new QUndoStack(this)), m_undo(addButton(tr("Undo"), "undoAmendment")) {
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

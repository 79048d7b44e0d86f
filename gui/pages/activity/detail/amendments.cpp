#include "gui/pages/activity/detail/amendments.h"

#include "core/base/text.h"
#include "core/store/log/log_learning.h"
#include "gui/review/amend_dialog.h"
#include "gui/review/call_wording.h"
#include "gui/review/change_review.h"
#include "gui/state/workspace.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/flow_layout.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QUndoStack>

namespace toolsluice::gui {

NextTime::NextTime(Workspace& workspace, QWidget* parent)
    : QWidget(parent),
      m_workspace(workspace), m_buttons{{policy::Verdict::Allow,
                                         makeButton(tr("Allow calls like this…"), "allowAlike")},
                                        {policy::Verdict::Deny,
                                         makeButton(tr("Block calls like this…"), "blockAlike")},
                                        {policy::Verdict::Ask, makeButton(tr("Ask me…"), "askAlike")}},
      m_copy(makeButton(tr("Copy as test case"), "copyCase")), m_note(paragraph({}, TextStyle::Caption)) {
    auto* buttons = new FlowLayout;
    buttons->setContentsMargins(0, 0, 0, 0);
    for (const auto& [wanted, button] : m_buttons) {
        buttons->addWidget(button);
        connect(button, &QPushButton::clicked, this, [this, verdict = wanted] { propose(verdict); });
    }
    buttons->addWidget(m_copy);
    connect(m_copy, &QPushButton::clicked, this, &NextTime::copyCase);
    m_note->setObjectName("nextTimeNote");

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 10, 0, 0);
    column->setSpacing(6);
    column->addWidget(plainLabel(tr("Next time"), TextStyle::Section));
    column->addLayout(buttons);
    column->addWidget(m_note);
}

void NextTime::showRow(const store::LogRow& row, bool hasRuleChanged) {
    m_row = row;
    m_hasRuleChanged = hasRuleChanged;
    const Result<> amendable = store::checkAmendable(row);
    for (const auto& [wanted, button] : m_buttons) {
        button->setVisible(amendable && wanted != store::policyVerdict(row));
    }
    m_copy->setVisible(!row.tool.isEmpty());
    m_note->setText(amendable ? QString() : amendable.error().message);
    m_note->setVisible(!amendable);
}

void NextTime::propose(policy::Verdict wanted) {
    const policy::AmendRequest request{.wanted = wanted,
                                       .fullLimit = m_hasRuleChanged ? QString() : m_row.rule};
    auto* dialog =
        new AmendDialog(m_workspace, CallToLearn::of(m_row),
                        CallWording::subject(m_row) + "  " + callSummary(m_row), request, window());
    connect(dialog, &AmendDialog::applied, this, &NextTime::amended);
    dialog->open();
}

void NextTime::copyCase() {
    QApplication::clipboard()->setText(QString::fromLatin1(store::toCheckCase(m_row)) + '\n');
    m_note->setText(tr("Copied. Add the line to a file of calls for “toolsluice check”."));
    m_note->show();
}

class AmendmentHistory::Step : public QObject, public QUndoCommand {
public:
    Step(AmendmentHistory& history, Amendment amendment)
        : QUndoCommand(AmendmentHistory::tr("policy change")), m_history(history),
          m_amendment(std::move(amendment)) {}

    void redo() override {
        if (std::exchange(m_isApplied, false)) {
            report({}, true);
        } else {
            take(m_amendment, true);
        }
    }

    void undo() override { take(m_amendment.reversed(), false); }

private:
    void take(const Amendment& amendment, bool isRedo) {
        if (std::exchange(m_isDeclined, false)) {
            return;
        }
        // The stack has moved already, and is moved back if the user declines.
        const auto moveBack = [this, isRedo] {
            m_isDeclined = true;
            isRedo ? m_history.m_stack->undo() : m_history.m_stack->redo();
        };
        const auto write = [this, amendment, isRedo] {
            // A double click must not undo the step before this one too.
            m_history.m_undo->hide();
            m_history.m_workspace.policies().amend(
                amendment, {this, [this, isRedo](const Result<>& written) { report(written, isRedo); }});
        };
        std::vector<PendingChange> pending;
        pending.reserve(amendment.files.size());
        for (const Amendment::File& file : amendment.files) {
            pending.push_back({file.trial, AmendmentHistory::tr("In %1").arg(file.name)});
        }
        confirmLoosenings(m_history.m_workspace, pending, m_history.window(), write, moveBack);
    }

    void report(const Result<>& written, bool isRedo) {
        setObsolete(!written);
        if (!written) {
            m_history.report(Tone::Danger, written.error().message, false);
            return;
        }
        QStringList names;
        for (const Amendment::File& file : m_amendment.files) {
            names << file.name;
        }
        const QString text = isRedo ? AmendmentHistory::tr("Changed %1. It applies to the next call.")
                                    : AmendmentHistory::tr("Restored %1.");
        m_history.report(Tone::Accent, text.arg(QLocale(QLocale::English).createSeparatedList(names)),
                         isRedo);
    }

    AmendmentHistory& m_history;
    Amendment m_amendment;
    /// The dialog has written the change already, so the redo() that push() calls must not.
    bool m_isApplied = true;
    bool m_isDeclined = false;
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

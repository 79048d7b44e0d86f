#include "gui/pages/activity/detail/amendments.h"

#include "core/base/text.h"
#include "core/store/log/log_learning.h"
#include "gui/pages/activity/call_wording.h"
#include "gui/pages/activity/detail/wrapped_text.h"
#include "gui/state/workspace.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/flow_layout.h"
#include "gui/widgets/segmented_control.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QComboBox>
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
    auto* dialog = new AmendDialog(m_workspace, m_row, request, window());
    connect(dialog, &AmendDialog::applied, this, &NextTime::amended);
    dialog->open();
}

void NextTime::copyCase() {
    QApplication::clipboard()->setText(QString::fromLatin1(store::toCheckCase(m_row)) + '\n');
    m_note->setText(tr("Copied. Add the line to a file of calls for “toolsluice check”."));
    m_note->show();
}

AmendDialog::AmendDialog(Workspace& workspace, store::LogRow row, policy::AmendRequest request,
                         QWidget* parent)
    : Sheet(titleFor(request.wanted), "amendDialog", parent, 560), m_workspace(workspace),
      m_row(std::move(row)), m_request(std::move(request)),
      m_breadth(new SegmentedControl({tr("Only calls like this one"), tr("Every call of this tool")})),
      m_choice(new QComboBox), m_choiceField(new QWidget), m_card(makeSurface(Surface::Card)),
      m_changes(new WrappedText("amendChanges", tr("What changes in the policy"))), m_problem(new Banner),
      m_audience(new Banner) {
    auto* call = new ElidedLabel(TextStyle::Code);
    call->setText(CallWording::subject(m_row) + "  " + callSummary(m_row));
    m_breadth->setObjectName("amendBreadth");
    m_breadth->setAccessibleName(tr("Which calls"));
    m_problem->setObjectName("amendProblem");
    m_audience->setObjectName("amendAudience");
    m_choice->setObjectName("amendChoice");
    m_choice->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_choiceField->setLayout(labelledField(m_request.wanted == policy::Verdict::Deny
                                               ? tr("What to block, on every tool")
                                               : tr("What to ask about, on every tool"),
                                           m_choice));
    m_choiceField->layout()->setContentsMargins(0, 0, 0, 0);
    auto* inside = new QVBoxLayout(m_card);
    inside->setContentsMargins(12, 10, 12, 12);
    inside->addWidget(plainLabel(m_changes->accessibleName(), TextStyle::Section));
    inside->addWidget(m_changes);

    body()->addWidget(call);
    body()->addWidget(m_breadth, 0, Qt::AlignLeft);
    m_breadth->setVisible(!m_row.tool.isEmpty());
    body()->addWidget(m_choiceField);
    m_choiceField->hide();
    body()->addWidget(m_card);
    body()->addWidget(m_problem);
    body()->addWidget(m_audience);
    m_effect = paragraph({}, TextStyle::Caption);
    body()->addWidget(m_effect);
    body()->addStretch();
    addCancelButton(tr("Cancel"));
    m_apply = addButton(tr("Apply"), "applyAmendment", ButtonStyle::Primary);

    connect(m_breadth, &SegmentedControl::activated, this, &AmendDialog::plan);
    connect(m_apply, &QPushButton::clicked, this, &AmendDialog::apply);
    connect(m_choice, &QComboBox::activated, this, &AmendDialog::plan);
    plan();
}

QString AmendDialog::titleFor(policy::Verdict wanted) {
    if (wanted == policy::Verdict::Ask) {
        return tr("Ask me about calls like this");
    }
    return wanted == policy::Verdict::Allow ? tr("Allow calls like this") : tr("Block calls like this");
}

void AmendDialog::plan() {
    m_request.breadth = static_cast<policy::Breadth>(m_breadth->currentIndex());
    m_request.choice = static_cast<std::size_t>(std::max(m_choice->currentIndex(), 0));
    m_apply->setEnabled(false);
    m_changes->showText(tr("Working out the edit…"));
    const auto show = [this, asked = m_request](const Result<Amendment>& planned) {
        if (asked.breadth == m_request.breadth && asked.choice == m_request.choice) {
            present(planned);
        }
    };
    m_workspace.policies().planAmendment(CallToLearn::of(m_row), m_request, {this, show});
}

void AmendDialog::present(const Result<Amendment>& planned) {
    m_amendment = planned.value_or(Amendment());
    const bool hasChanges = !m_amendment.files.empty();
    QStringList lines;
    for (const QString& sentence : m_amendment.sentences) {
        lines << visibleText(sentence);
    }
    m_changes->showText(lines.join("\n\n"));
    m_card->setVisible(hasChanges);
    presentChoices();
    QStringList notes = m_amendment.notes;
    if (m_amendment.reachesOtherServers) {
        m_audience->showMessage(Tone::Warning, m_amendment.audience.join("\n\n"));
    } else {
        m_audience->hide();
        notes << m_amendment.audience;
    }
    m_effect->setText(visibleText(notes.join(' ') + ' ' + tr("Undo takes it back.")).trimmed());
    m_effect->setVisible(hasChanges);
    m_apply->setEnabled(hasChanges);
    if (hasChanges) {
        m_problem->hide();
    } else if (planned) {
        m_problem->showMessage(Tone::Accent,
                               tr("The policy already does this, so there is nothing to change."));
    } else {
        m_problem->showMessage(Tone::Warning, planned.error().message);
    }
}

void AmendDialog::presentChoices() {
    // They stay when a choice is refused, so that another can be picked.
    if (m_choice->count() == 0) {
        for (const QString& choice : m_amendment.choices) {
            m_choice->addItem(visibleText(shortened(choice, 200)));
        }
    }
    m_choiceField->setVisible(m_choice->count() > 1 && m_request.breadth == policy::Breadth::AlikeCalls);
}

void AmendDialog::apply() {
    const auto finish = [this](const Result<>& written) {
        endCommand(written.has_value());
        if (written) {
            emit applied(m_amendment);
            accept();
        } else {
            m_problem->showMessage(Tone::Danger, written.error().message);
        }
    };
    beginCommand();
    m_workspace.policies().amend(m_amendment, {this, finish});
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
        QStringList names;
        for (const Amendment::File& file : m_amendment.files) {
            names << file.name;
        }
        const QString text = isRedo ? AmendmentHistory::tr("Changed %1. It applies to the next call.")
                                    : AmendmentHistory::tr("Restored %1.");
        m_history.report(isRedo ? Tone::Good : Tone::Accent,
                         text.arg(QLocale(QLocale::English).createSeparatedList(names)), isRedo);
    }

    AmendmentHistory& m_history;
    Amendment m_amendment;
    /// The dialog has written the change already, so the redo() that push() calls must not.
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

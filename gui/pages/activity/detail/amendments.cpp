#include "gui/pages/activity/detail/amendments.h"

#include "core/base/text.h"
#include "core/engine/local_environment.h"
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
#include <QFileInfo>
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
      m_card(makeSurface(Surface::Card)),
      m_changes(new WrappedText("amendChanges", tr("What changes in the policy"))), m_problem(new Banner) {
    auto* call = new ElidedLabel(TextStyle::Code);
    call->setText(CallWording::subject(m_row) + "  " + argumentSummary(m_row));
    m_breadth->setObjectName("amendBreadth");
    m_breadth->setAccessibleName(tr("Which calls"));
    m_problem->setObjectName("amendProblem");
    auto* inside = new QVBoxLayout(m_card);
    inside->setContentsMargins(12, 10, 12, 12);
    inside->addWidget(plainLabel(m_changes->accessibleName(), TextStyle::Section));
    inside->addWidget(m_changes);

    body()->addWidget(call);
    body()->addWidget(m_breadth, 0, Qt::AlignLeft);
    body()->addWidget(m_card);
    body()->addWidget(m_problem);
    m_effect = paragraph(
        visibleText(tr("The policy “%1” changes at once, for every client that uses it. Undo takes it back.")
                        .arg(QFileInfo(m_row.policyPath).completeBaseName())),
        TextStyle::Caption);
    body()->addWidget(m_effect);
    body()->addStretch();
    addCancelButton(tr("Cancel"));
    m_apply = addButton(tr("Apply"), "applyAmendment", ButtonStyle::Primary);

    connect(m_breadth, &SegmentedControl::activated, this, &AmendDialog::plan);
    connect(m_apply, &QPushButton::clicked, this, &AmendDialog::apply);
    describeServer();
    plan();
}

QString AmendDialog::titleFor(policy::Verdict wanted) {
    if (wanted == policy::Verdict::Ask) {
        return tr("Ask me about calls like this");
    }
    return wanted == policy::Verdict::Allow ? tr("Allow calls like this") : tr("Block calls like this");
}

void AmendDialog::describeServer() {
    const store::Server* server = m_workspace.config().findKnownServer(m_row.server);
    if (server) {
        m_request.environment = engine::environmentOf(server->source);
    }
    for (const CatalogTool& known : m_workspace.catalog(m_row.server).tools()) {
        m_request.knownTools << known.tool.name;
    }
}

void AmendDialog::plan() {
    m_request.breadth = static_cast<policy::Breadth>(m_breadth->currentIndex());
    m_apply->setEnabled(false);
    m_changes->showText(tr("Working out the edit…"));
    const auto show = [this, breadth = m_request.breadth](const Result<Amendment>& planned) {
        if (breadth == m_request.breadth) {
            present(planned);
        }
    };
    m_workspace.policies().planAmendment(m_row, m_request, {this, show});
}

void AmendDialog::present(const Result<Amendment>& planned) {
    m_amendment = planned.value_or(Amendment());
    const bool hasChanges = !m_amendment.sentences.isEmpty();
    QStringList lines;
    for (const QString& sentence : m_amendment.sentences) {
        lines << visibleText(sentence);
    }
    m_changes->showText(lines.join("\n\n"));
    m_card->setVisible(hasChanges);
    m_effect->setVisible(hasChanges);
    m_apply->setEnabled(hasChanges);
    if (hasChanges) {
        m_problem->hide();
    } else if (planned) {
        m_problem->showMessage(Tone::Accent,
                               tr("The policy already does this, so there is nothing to change."));
    } else {
        m_problem->showMessage(Tone::Warning, planned.error().message + ' ' +
                                                  tr("You can still edit the rule on the server's page."));
    }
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
        const QString text =
            isRedo ? AmendmentHistory::tr("The policy “%1” of %2 was changed. It applies to the next call.")
                   : AmendmentHistory::tr("The policy “%1” of %2 is as it was.");
        const QString name = QFileInfo(m_amendment.path).completeBaseName();
        m_history.report(isRedo ? Tone::Good : Tone::Accent, text.arg(name, m_amendment.server), isRedo);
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

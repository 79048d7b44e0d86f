#include "gui/review/amend_dialog.h"

#include "core/base/text.h"
#include "gui/review/change_list.h"
#include "gui/state/workspace.h"
#include "gui/widgets/banner.h"
#include "gui/widgets/fitted_scroll.h"
#include "gui/widgets/segmented_control.h"

#include <QComboBox>
#include <QVBoxLayout>

namespace toolsluice::gui {

namespace {

using policy::Breadth;

QString amendTitle(policy::Verdict wanted) {
    if (wanted == policy::Verdict::Ask) {
        return AmendDialog::tr("Ask me about calls like this");
    }
    return wanted == policy::Verdict::Allow ? AmendDialog::tr("Allow calls like this")
                                            : AmendDialog::tr("Block calls like this");
}

bool writeTheSame(const Result<Amendment>& one, const Result<Amendment>& other) {
    return one && other &&
           std::ranges::equal(one->files, other->files, {}, &Amendment::File::after, &Amendment::File::after);
}

} // namespace

AmendDialog::AmendDialog(Workspace& workspace, CallToLearn call, const QString& summary,
                         policy::AmendRequest request, QWidget* parent)
    : Sheet(amendTitle(request.wanted), "amendDialog", parent, 620), m_workspace(workspace),
      m_call(std::move(call)), m_request(std::move(request)), m_choice(new QComboBox),
      m_choiceField(new QWidget), m_changes(new FittedScroll(280)), m_problem(new Banner),
      m_audience(new Banner), m_notes(paragraph(tr("Working out the edit…"), TextStyle::Caption)) {
    auto* line = new ElidedLabel(TextStyle::Code);
    line->setText(summary);
    line->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_problem->setObjectName("amendProblem");
    m_audience->setObjectName("amendAudience");
    m_notes->setObjectName("amendNotes");
    m_choice->setObjectName("amendChoice");
    m_choice->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_choiceField->setLayout(labelledField(
        m_request.wanted == policy::Verdict::Deny ? tr("What to block") : tr("What to ask about"), m_choice));
    m_choiceField->layout()->setContentsMargins(0, 0, 0, 0);
    for (QWidget* widget : QWidgetList{line, m_choiceField, m_changes, m_problem, m_audience, m_notes}) {
        body()->addWidget(widget);
    }
    m_choiceField->hide();
    body()->addStretch();
    addCancelButton(tr("Cancel"))->setFocus();
    m_apply = addButton(tr("Apply"), "applyAmendment", ButtonStyle::Primary);
    m_apply->setEnabled(false);

    connect(m_apply, &QPushButton::clicked, this, &AmendDialog::apply);
    connect(m_choice, &QComboBox::activated, this, [this](int index) {
        m_request.choice = static_cast<std::size_t>(index);
        m_plans.erase(Breadth::EveryTool);
        m_apply->setEnabled(false);
        plan(Breadth::EveryTool);
    });
    for (const Breadth breadth : policy::allBreadths) {
        plan(breadth);
    }
}

void AmendDialog::offerToAllowCall() {
    m_allowsCall = true;
    setTitle(tr("Always allow calls like this"));
    m_apply->setText(tr("Change policy and allow"));
}

void AmendDialog::plan(Breadth breadth) {
    policy::AmendRequest request = m_request;
    request.breadth = breadth;
    const auto take = [this, breadth, choice = request.choice](const Result<Amendment>& planned) {
        if (choice != m_request.choice) {
            return;
        }
        m_plans.insert_or_assign(breadth, planned);
        if (m_hasBreadths) {
            present();
        } else if (m_plans.size() == policy::allBreadths.size()) {
            offerBreadths();
        }
    };
    m_workspace.policies().planAmendment(m_call, request, {this, take});
}

void AmendDialog::offerBreadths() {
    m_hasBreadths = true;
    const Result<Amendment>& alike = m_plans.at(Breadth::AlikeCalls);
    const Result<Amendment>& everyTool = m_plans.at(Breadth::EveryTool);
    const bool hasEveryTool = m_call.line.isResourceRead || (everyTool && everyTool->reachesOtherTools);
    // A rule on one argument would miss the same command in a longer line, or the same file by another path.
    const bool stopsByGuardrail =
        hasEveryTool && everyTool && m_request.wanted != policy::Verdict::Allow && !everyTool->loosens();
    QList<Breadth> breadths;
    QStringList labels;
    if (!m_call.line.isResourceRead && !stopsByGuardrail && (alike || !hasEveryTool)) {
        breadths << Breadth::AlikeCalls;
        labels << (alike && alike->ignoresArguments ? tr("This tool, with any arguments")
                                                    : tr("Only calls like this one"));
    }
    if (hasEveryTool) {
        breadths << Breadth::EveryTool;
        labels << tr("Calls like this, on every tool");
    }
    if (!m_call.line.isResourceRead && !writeTheSame(alike, m_plans.at(Breadth::WholeTool))) {
        breadths << Breadth::WholeTool;
        labels << tr("Every call of this tool");
    }
    auto* control = new SegmentedControl(labels);
    control->setObjectName("amendBreadth");
    control->setAccessibleName(tr("Which calls"));
    control->setCurrentIndex(0);
    connect(control, &SegmentedControl::activated, this,
            [this, breadths](int index) { choose(breadths.at(index)); });
    body()->insertWidget(1, control, 0, Qt::AlignLeft);
    for (const QString& choice : everyTool ? everyTool->choices : QStringList()) {
        m_choice->addItem(visibleText(shortened(choice, 200)));
    }
    choose(breadths.first());
}

void AmendDialog::choose(Breadth breadth) {
    m_request.breadth = breadth;
    m_choiceField->setVisible(m_choice->count() > 1 && breadth == Breadth::EveryTool);
    present();
}

void AmendDialog::present() {
    const auto planned = m_plans.find(m_request.breadth);
    if (planned == m_plans.end()) {
        m_apply->setEnabled(false);
        return;
    }
    const Amendment amendment = planned->second.value_or(Amendment());
    const bool hasChanges = !amendment.files.empty();
    showChanges(amendment);
    QStringList notes = amendment.notes;
    if (amendment.reachesOtherServers) {
        m_audience->showMessage(Tone::Warning, amendment.audience.join("\n\n"));
    } else {
        m_audience->hide();
        notes << amendment.audience;
    }
    notes << (m_allowsCall ? tr("The waiting call is then allowed.") : tr("Undo takes it back."));
    m_notes->setText(visibleText(notes.join(' ')));
    m_notes->setVisible(hasChanges);
    m_apply->setEnabled(hasChanges || (m_allowsCall && planned->second));
    if (hasChanges) {
        m_problem->hide();
    } else if (planned->second) {
        m_problem->showMessage(Tone::Accent,
                               tr("The policy already does this, so there is nothing to change."));
    } else {
        m_problem->showMessage(Tone::Warning, planned->second.error().message);
    }
}

void AmendDialog::showChanges(const Amendment& amendment) {
    m_changes->clear();
    m_changes->setVisible(!amendment.files.empty());
    for (const Amendment::File& file : amendment.files) {
        auto* list = new ChangeList(changesBetween(file.trial.before.value(), file.trial.after,
                                                   m_workspace.policies().otherGuardrails(file.path)));
        m_changes->column()->addWidget(paragraph(visibleText(tr("In %1").arg(file.name)), TextStyle::Strong));
        m_changes->column()->addWidget(list);
        list->replay(m_workspace, file.trial);
    }
}

void AmendDialog::apply() {
    const Amendment amendment = m_plans.at(m_request.breadth).value();
    const auto finish = [this, amendment](const Result<>& written) {
        endCommand(written.has_value());
        if (written) {
            emit applied(amendment);
            accept();
        } else {
            m_problem->showMessage(Tone::Danger, written.error().message);
        }
    };
    beginCommand();
    m_workspace.policies().amend(amendment, {this, finish});
}

} // namespace toolsluice::gui

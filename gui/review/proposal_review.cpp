#include "gui/review/proposal_review.h"

#include "core/base/text.h"
#include "core/store/config/grants.h"
#include "gui/review/replay_list.h"
#include "gui/state/workspace.h"
#include "gui/widgets/banner.h"
#include "gui/widgets/prompts.h"

#include <QCheckBox>
#include <QFileInfo>
#include <QVBoxLayout>

namespace toolsluice::gui {

namespace {

PendingChange pendingProposal(store::PolicyTrial trial) {
    trial.before = trial.before.value_or(policy::Policy());
    const QString subject = ProposalReview::tr("It allows what %1 did on %2 and little else, and keeps every "
                                               "rule that denies. Applying it ends the observation.")
                                .arg(trial.grant.value_or(QString()), trial.server);
    return {std::move(trial), subject};
}

} // namespace

ProposalReview::ProposalReview(Workspace& workspace, const store::PolicyTrial& trial,
                               const store::LogProposal& made, QWidget* parent)
    : ChangeReview(workspace, pendingProposal(trial), ChangeList::Undo::Offered, parent),
      m_stored(trial.before),
      m_isForAll(
          new QCheckBox(withoutMnemonics(tr("Use it for every client of the policy “%1”, not for %2 alone")
                                             .arg(visibleText(QFileInfo(trial.path).completeBaseName()),
                                                  visibleText(trial.grant.value()))))),
      m_problem(new Banner) {
    constexpr qsizetype longestNotes = 700;
    setObjectName("proposalReview");
    fixTitle(tr("A policy for %1").arg(*trial.grant));
    cancelButton()->setText(tr("Cancel"));
    addDeniedCalls(made.denied);
    if (!made.proposal.notes.isEmpty()) {
        QLabel* notes =
            paragraph(visibleText(shortened(made.proposal.notes.join('\n'), longestNotes), LineBreaks::Keep),
                      TextStyle::Caption);
        notes->setObjectName("proposalNotes");
        body()->addWidget(notes);
    }
    m_isForAll->setObjectName("proposeForAll");
    body()->addWidget(m_isForAll);
    m_isForAll->setHidden(!m_stored ||
                          isPolicyOfGrantAlone(workspace.config(), trial.server, *trial.grant, trial.path));
    body()->addWidget(m_problem);
}

void ProposalReview::addDeniedCalls(const std::vector<store::ReplayedRow>& denied) {
    if (denied.empty()) {
        return;
    }
    auto* banner = new Banner(this);
    banner->setObjectName("deniedCalls");
    body()->insertWidget(1, banner);
    const QString summary =
        denied.size() == 1 ? tr("1 observed call broke a denial, and stays blocked.")
                           : tr("%L1 observed calls broke a denial, and stay blocked.").arg(denied.size());
    banner->showMessage(Tone::Warning, summary);
    connect(banner->addButton(denied.size() == 1 ? tr("Show it") : tr("Show them"), "showDeniedCalls",
                              ButtonStyle::Link),
            &QPushButton::clicked, this, [this, summary, denied] {
                ReplayList::open(this, tr("Calls that broke a denial"),
                                 summary + ' ' + tr("To allow one, select it in Activity."), denied,
                                 workspace().now());
            });
}

void ProposalReview::confirm() {
    workspace().policies().adoptProposal(
        {.server = trial().server, .path = trial().path, .before = m_stored, .after = trial().after},
        trial().grant.value(), !m_isForAll->isChecked(), {this, beginSaving(m_problem)});
}

void proposePolicy(Workspace& workspace, const QString& server, const QString& grant, QWidget* parent) {
    if (workspace.config().findServer(server) == nullptr) {
        tell(parent, ProposalReview::tr("Add this server first"),
             ProposalReview::tr("A policy for %1 can be proposed once you have added it from the sidebar.")
                 .arg(server));
        return;
    }
    const QString path = store::policyPathFor(workspace.config(), server, grant).value_or(QString());
    const Result<policy::Policy> current = path.isEmpty() ? policy::Policy() : PolicyCommands::load(path);
    const QString refusal = ProposalReview::tr("No policy can be proposed");
    // A proposal could not keep the denials of a file that it cannot read.
    if (!current) {
        tell(parent, refusal, current.error().message);
        return;
    }
    const store::PolicyTrial base{
        server, path, {}, path.isEmpty() ? std::nullopt : std::optional(*current), grant};
    QWidget* progress = showProgress(parent, ProposalReview::tr("Reading the observed calls…"));
    const auto open = [&workspace, base, progress, refusal, parent](const Result<store::LogProposal>& made) {
        delete progress;
        if (!made) {
            tell(parent, refusal, made.error().message);
            return;
        }
        store::PolicyTrial trial = base;
        trial.after = made->proposal.policy;
        (new ProposalReview(workspace, trial, *made, parent))->open();
    };
    workspace.log().propose(server, grant, *current, {progress, open});
}

} // namespace toolsluice::gui

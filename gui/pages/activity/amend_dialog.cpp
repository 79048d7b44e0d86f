#include "gui/pages/activity/amend_dialog.h"

#include "core/base/text.h"
#include "core/engine/path_resolver.h"
#include "gui/pages/activity/call_wording.h"
#include "gui/pages/activity/wrapped_text.h"
#include "gui/state/workspace.h"
#include "gui/widgets/banner.h"
#include "gui/widgets/elided_label.h"
#include "gui/widgets/segmented_control.h"

#include <QBoxLayout>
#include <QFileInfo>

namespace toolsluice::gui {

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
    if (server && !server->isRemote()) {
        m_request.resolvePath = engine::resolveLocalPath;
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

} // namespace toolsluice::gui

#include "gui/pages/policy/sandbox/sandbox_panel.h"

#include "core/base/text.h"
#include "gui/state/policy_draft.h"
#include "gui/state/sandbox_draft.h"
#include "gui/widgets/prompts.h"

#include <QBoxLayout>

namespace toolsluice::gui {

SandboxPanel::SandboxPanel(const PolicyDraft& draft, SandboxDraft& sandbox)
    : m_draft(draft), m_sandbox(sandbox), m_runtime(paragraph({}, TextStyle::Caption)),
      m_project(paragraph({}, TextStyle::Caption)), m_gaps(paragraph()), m_ownFiles(paragraph()),
      m_fetchAgain(makeButton(tr("Fetch its package again…"), "fetchAgain", ButtonStyle::Link)) {
    m_runtime->setObjectName("sandboxRuntime");
    m_gaps->setObjectName("sandboxGaps");
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(18, 16, 18, 18);
    column->setSpacing(8);
    column->addWidget(plainLabel(tr("What else it sees"), TextStyle::Section));
    column->addWidget(
        paragraph(tr("The system's programs and its own, to read, and the variables of its entry. "
                     "No other process, and nothing of Toolsluice or your desktop.")));
    column->addWidget(m_runtime);
    column->addWidget(m_ownFiles);
    column->addWidget(m_fetchAgain, 0, Qt::AlignLeft);
    column->addSpacing(10);
    column->addWidget(plainLabel(tr("Not enforced here"), TextStyle::Section));
    column->addWidget(m_gaps);
    column->addWidget(m_project);
    column->addStretch(1);
    connect(m_fetchAgain, &QPushButton::clicked, this, &SandboxPanel::confirmFetchingAgain);
}

void SandboxPanel::refresh() {
    const SandboxOutlook& outlook = m_sandbox.outlook();
    QStringList runtime;
    std::ranges::transform(outlook.runtime, std::back_inserter(runtime), withTilde);
    m_runtime->setText(visibleText(runtime.join('\n'), LineBreaks::Keep));
    m_runtime->setVisible(!runtime.isEmpty());
    const QString folder = m_sandbox.privateFolder();
    m_ownFiles->setText(visibleText(
        tr("A home and a cache of its own, which start empty. It finds nothing that it has kept in your "
           "home, such as a sign-in, and what it writes to an unlisted place there goes to %1.")
            .arg(withTilde(m_draft.isForEveryServer() ? folder + "SERVER/home" : folder + "/home"))));
    m_fetchAgain->setVisible(outlook.hasPackages);
    m_gaps->setText(outlook.gaps.isEmpty() ? tr("None of the policy's entries.")
                                           : visibleText(outlook.gaps.join("\n\n"), LineBreaks::Keep));
    const QString project = m_draft.projects().environment().project;
    m_project->setText(visibleText(tr("Checked with %1 as the project.").arg(withTilde(project))));
    m_project->setVisible(!project.isEmpty());
}

void SandboxPanel::confirmFetchingAgain() {
    const auto finish = [this](const Result<>& dropped) {
        if (!dropped) {
            tell(this, tr("The package stays as it is"), dropped.error().message);
        }
        emit packagesDropped();
    };
    ask(this, tr("Fetch the package again?"),
        tr("A sandboxed server keeps the version that was fetched first. Its next start then gets the newest "
           "that its command allows. What it has stored inside its package moves to packages.old in %1.")
            .arg(withTilde(m_sandbox.privateFolder())),
        {{tr("Fetch it again"), "confirmFetch", ButtonStyle::Primary, [this, finish] {
              m_sandbox.dropPackages({this, finish});
          }}});
}

} // namespace toolsluice::gui

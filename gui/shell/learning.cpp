#include "gui/shell/learning.h"

#include "core/store/config/grants.h"
#include "gui/pages/activity/activity_page.h"
#include "gui/pages/activity/replay_notice.h"
#include "gui/pages/policy/policy_page.h"
#include "gui/shell/main_window.h"
#include "gui/state/policy_draft.h"
#include "gui/state/workspace.h"
#include "gui/widgets/prompts.h"

namespace toolsluice::gui {

namespace {

void openProposal(MainWindow& window, const QString& server, const QString& path,
                  const policy::Proposal& proposal) {
    PolicyPage* page = window.showServer(server);
    if (page == nullptr) {
        tell(&window, MainWindow::tr("Add this server first"),
             MainWindow::tr("A policy for %1 can be drafted once you have added it from the sidebar.")
                 .arg(server));
        return;
    }
    page->editPolicy(path, MainWindow::tr("propose a policy"),
                     [proposed = proposal.policy](policy::Policy& draft) { draft = proposed; });
    if (!proposal.notes.isEmpty()) {
        tell(&window, MainWindow::tr("About this proposal"), proposal.notes.join("\n\n"));
    }
}

} // namespace

void addReplayNotice(MainWindow& window, Workspace& workspace, PolicyPage& page) {
    auto* notice = new ReplayNotice(workspace, page.server());
    page.addNotice(notice);
    QObject::connect(&page.draft(), &PolicyDraft::statusChanged, notice, [notice, &draft = page.draft()] {
        notice->follow(draft.path(), draft.isModified() ? std::optional(draft.policy()) : std::nullopt);
    });
    QObject::connect(notice, &ReplayNotice::rowRequested, &window,
                     [&window](qint64 id) { window.showActivity().showRow(id); });
}

void proposePolicy(MainWindow& window, Workspace& workspace, const QString& server, const QString& grant) {
    const QString path = store::policyPathFor(workspace.config(), server, grant).value_or(QString());
    QWidget* progress = showProgress(&window, MainWindow::tr("Reading the observed calls…"));
    const auto open = [&window, progress, server, path](const Result<policy::Proposal>& proposal) {
        delete progress;
        if (proposal) {
            openProposal(window, server, path, *proposal);
        } else {
            tell(&window, MainWindow::tr("No policy can be proposed"), proposal.error().message);
        }
    };
    workspace.log().propose(server, grant, path, {progress, open});
}

} // namespace toolsluice::gui

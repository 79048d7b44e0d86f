#include "gui/shell/client_status.h"

#include "gui/servers/hook_status.h"
#include "gui/shell/sidebar.h"
#include "gui/state/built_in.h"
#include "gui/state/client_survey.h"
#include "gui/state/workspace.h"

namespace toolsluice::gui {

ClientStatus::ClientStatus(ClientSurvey& survey, Sidebar& sidebar)
    : QObject(&sidebar), m_survey(survey), m_sidebar(sidebar) {
    connect(&survey, &ClientSurvey::changed, this, [this] {
        showHookStates();
        showCount();
        alertToMovedEntries();
    });
}

void ClientStatus::showCount() {
    using clients::Status;
    const std::vector<clients::FoundHook>& hooks = m_survey.hooks();
    const auto guarded =
        m_survey.count(Status::Protected) +
        std::ranges::count(hooks, clients::HookStatus::Installed, &clients::FoundHook::status);
    const auto total = std::ssize(hooks) + m_survey.count(Status::Protected) +
                       m_survey.count(Status::Unprotected) + m_survey.count(Status::Moved) +
                       m_survey.count(Status::CutOff) + m_survey.count(Status::Shadowed) +
                       m_survey.count(Status::Unsupported);
    m_sidebar.setClientsStatus(total > 0 ? tr("%1 of %2 protected").arg(guarded).arg(total) : QString());
    if (total > 0) {
        emit clientsFound();
    }
}

void ClientStatus::showHookStates() {
    QMap<QString, QString> states;
    for (const clients::FoundHook& hook : m_survey.hooks()) {
        states[builtInServerOf(*hook.client)] = HookWords::of(&hook).brief;
    }
    m_sidebar.setHookStates(states, HookWords::of(nullptr).brief);
}

void ClientStatus::alertToMovedEntries() {
    if (!std::exchange(m_hasMovedEntries, m_survey.count(clients::Status::Moved) > 0) && m_hasMovedEntries) {
        m_survey.workspace().raiseAlert(
            {tr("Some clients start Toolsluice from a place where it no longer runs. "
                "Protect their servers again on the Clients page.")});
    }
}

} // namespace toolsluice::gui

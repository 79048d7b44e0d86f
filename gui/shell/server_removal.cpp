#include "gui/shell/server_removal.h"

#include "gui/pages/clients/change_dialog.h"
#include "gui/pages/clients/clients_page.h"
#include "gui/state/built_in.h"
#include "gui/state/workspace.h"
#include "gui/widgets/prompts.h"

namespace toolsluice::gui {

ServerRemoval::ServerRemoval(ClientSurvey& survey, ClientsPage& page, QWidget& window)
    : QObject(&window), m_survey(survey), m_page(page), m_window(window) {}

void ServerRemoval::confirm(const QString& server) {
    if (const std::optional<QString> client = builtInClientName(m_survey.workspace().config(), server)) {
        confirmForBuiltInTools(server, *client);
    } else {
        confirmForMcpServer(server);
    }
}

void ServerRemoval::confirmForMcpServer(const QString& server) {
    const auto removeIt = [this, server] { remove(server); };
    const ServerChoice isItsEntry = [server](const auto& /*file*/, const auto& found) {
        return found.server == server;
    };
    const auto restoreThenRemove = [this, isItsEntry, removeIt] {
        connect(m_page.openChange(clients::Action::Restore, isItsEntry), &ChangeDialog::completed, this,
                removeIt);
    };
    std::vector<Choice> choices{{tr("Remove"), "remove", ButtonStyle::Danger, removeIt}};
    if (!m_survey.select(clients::Action::Restore, isItsEntry).empty()) {
        choices.push_back(
            {tr("Restore its clients first…"), "restoreAndRemove", ButtonStyle::Primary, restoreThenRemove});
    }
    ask(&m_window, tr("Remove %1?").arg(server),
        tr("Clients that reach it through Toolsluice will stop working. Its policy files and its log are "
           "kept."),
        choices);
}

void ServerRemoval::confirmForBuiltInTools(const QString& server, const QString& client) {
    const auto removeIt = [this, server] { remove(server); };
    Choice choice{tr("Remove"), "remove", ButtonStyle::Danger, removeIt};
    QString text = tr("Their policy files and their log are kept.");
    // A hook that stayed would add the server again.
    if (const clients::FoundHook* hook = m_survey.hookOf(server);
        hook != nullptr &&
        std::ranges::count(m_survey.selectHooks(clients::Action::Restore), hook->client) > 0) {
        const auto switchOffThenRemove = [this, hooked = hook->client, removeIt] {
            connect(m_page.openHookChange(clients::Action::Restore, hooked), &ChangeDialog::completed, this,
                    removeIt);
        };
        choice = {tr("Switch off and remove…"), "restoreAndRemove", ButtonStyle::Danger, switchOffThenRemove};
        text = tr("Its hook is taken out too, so nothing judges them any more. %1").arg(text);
    }
    ask(&m_window, tr("Remove the built-in tools of %1 from Toolsluice?").arg(client), text, {choice});
}

void ServerRemoval::remove(const QString& server) {
    const auto report = [this](const Result<>& removed) {
        if (!removed) {
            tell(&m_window, tr("The server was not removed"), removed.error().message);
        }
    };
    m_survey.workspace().servers().remove(server, {this, report});
}

} // namespace toolsluice::gui

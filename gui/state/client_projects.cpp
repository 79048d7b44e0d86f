#include "gui/state/client_projects.h"

#include "core/store/config/local_environment.h"
#include "gui/state/workspace.h"

#include <QDir>

namespace toolsluice::gui {

namespace {

struct RecentCalls {
    /// Oldest first.
    std::vector<store::LogRow> rows;
    qint64 newestId = 0;
};

RecentCalls readRecentCalls(store::Database& database, const QString& server, qint64 afterId) {
    constexpr int mostRows = 200;
    // The window reports a log that cannot be read; here it only means that no project is known.
    RecentCalls recent{.newestId = store::newestLogId(database).value_or(afterId)};
    const store::LogFilter filter{.server = server.isEmpty() ? std::nullopt : std::optional(server),
                                  .afterId = afterId};
    recent.rows = store::readLog(database, filter, store::LogOrder::NewestFirst, mostRows)
                      .value_or(std::vector<store::LogRow>());
    std::ranges::reverse(recent.rows);
    return recent;
}

} // namespace

ClientProjects::ClientProjects(Workspace& workspace, QString server, QObject* parent)
    : QObject(parent), m_workspace(workspace), m_server(std::move(server)) {}

void ClientProjects::refresh() {
    m_isStale = std::exchange(m_isReading, true);
    if (m_isStale) {
        return;
    }
    const auto read = [server = m_server, afterId = m_readUpTo](store::Database& database) {
        return readRecentCalls(database, server, afterId);
    };
    const auto take = [this](const RecentCalls& recent) {
        const auto before = std::pair(m_projectByGrant, m_lastProject);
        for (const store::LogRow& row : recent.rows) {
            m_projectByGrant[row.grant] = row.project;
            m_lastProject = row.project.isEmpty() ? m_lastProject : row.project;
        }
        m_readUpTo = recent.newestId;
        m_isReading = false;
        if (before != std::pair(m_projectByGrant, m_lastProject)) {
            emit changed();
        }
        if (m_isStale) {
            refresh();
        }
    };
    m_workspace.queues().run(Queue::Searches, read, Reply<RecentCalls>{this, take});
}

effects::Environment ClientProjects::environment() const {
    const store::Server* server = m_workspace.config().findKnownServer(m_server);
    const QString folder = m_chosenProject.isEmpty() ? m_lastProject : m_chosenProject;
    effects::Environment environment = store::environmentOf(server ? *server : store::Server(), folder);
    environment.project = folder.isEmpty() ? folder : store::localProjectIn(folder);
    return environment;
}

void ClientProjects::chooseProject(const QString& folder) {
    m_chosenProject = folder;
    emit changed();
}

} // namespace toolsluice::gui

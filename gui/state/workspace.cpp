#include "gui/state/workspace.h"

#include "core/store/tools/tool_changes.h"

namespace toolsluice::gui {

Workspace::Workspace(store::Home home, Clock clock)
    : m_home(std::move(home)), m_clock(std::move(clock)), m_queues(m_home), m_link(m_home) {
    // A home that cannot be made shows as a problem with the first thing that is saved in it.
    std::ignore = m_home.create();
    m_configWatcher.watch(m_home.configPath());
    connect(&m_configWatcher, &platform::PathWatcher::mayHaveChanged, this, &Workspace::reloadConfig);
    connect(&m_link, &link::AppListener::alertRaised, this, &Workspace::alertRaised);
    connect(&m_queues, &WorkQueues::edited, this, &Workspace::reloadConfig);
    connect(&m_queues, &WorkQueues::failed, this, &Workspace::raiseAlert);
    auto* toolWatcher = new platform::PathWatcher(this);
    const QString stampPath = store::toolStampPath(m_home);
    toolWatcher->watch(stampPath);
    connect(toolWatcher, &platform::PathWatcher::mayHaveChanged, this,
            [this, stamp = store::FileWatch(stampPath, store::maxToolStampBytes)]() mutable {
                if (stamp.refresh() && !stamp.isMissing()) {
                    for (const auto& catalog : m_catalogs) {
                        catalog.second->reload();
                    }
                }
            });
    reloadConfig();
}

Workspace::~Workspace() = default;

void Workspace::reloadConfig() {
    Result<store::Config> read = store::readConfig(m_home);
    const std::optional<Error> problem = read ? std::nullopt : std::optional(read.error());
    if (problem == m_configProblem && (!read || *read == m_config)) {
        return;
    }
    m_configProblem = problem;
    if (read) {
        m_config = std::move(*read);
    }
    emit configChanged();
}

void Workspace::whenSaved(QObject* receiver, const std::function<void()>& proceed) {
    if (m_queues.isSaving()) {
        connect(&m_queues, &WorkQueues::allSaved, receiver, proceed, Qt::SingleShotConnection);
    } else {
        proceed();
    }
}

void Workspace::raiseAlert(const Error& error) {
    emit alertRaised({.message = error.message, .cause = error.kind});
}

ToolCatalog& Workspace::catalog(const QString& server) {
    std::unique_ptr<ToolCatalog>& catalog = m_catalogs[server];
    if (!catalog) {
        catalog = std::make_unique<ToolCatalog>(*this, server);
    }
    return *catalog;
}

void Workspace::whenToolsAreRead(const QString& server, QObject* receiver,
                                 const std::function<void()>& proceed) {
    catalog(server).reload();
    // A queue answers in order.
    m_queues.run(
        Queue::Store, [](const store::Home& /*home*/) { return true; },
        Reply<bool>{receiver, [proceed](bool /*isRead*/) { proceed(); }});
}

} // namespace toolsluice::gui

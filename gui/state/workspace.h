#pragma once

#include "core/link/app_link.h"
#include "core/platform/path_watcher.h"
#include "core/store/config/config.h"
#include "gui/state/commands/config_commands.h"
#include "gui/state/commands/log_commands.h"
#include "gui/state/commands/policy_commands.h"
#include "gui/state/tool_catalog.h"

#include <map>

namespace toolsluice::gui {

/// What every page shares: one home's config and tools, notices from its gateways, and the commands that read
/// and change its store. A command returns at once, runs in the background, and then answers its Reply.
class Workspace : public QObject {
    Q_OBJECT

public:
    explicit Workspace(store::Home home, Clock clock = systemTime);
    /// Finishes the edits that are queued.
    ~Workspace() override;

    const store::Home& home() const { return m_home; }
    const Clock& clock() const { return m_clock; }
    Instant now() const { return m_clock(); }

    /// The last version that could be read. It follows the file.
    const store::Config& config() const { return m_config; }
    /// Why the file cannot be read now.
    const std::optional<Error>& configProblem() const { return m_configProblem; }
    /// Sees an outside edit at once, before the file watcher reports it. It takes no lock.
    void reloadConfig();

    ServerCommands& servers() { return m_servers; }
    GrantCommands& grants() { return m_grants; }
    PolicyCommands& policies() { return m_policies; }
    LogCommands& log() { return m_log; }
    SettingsCommands& settings() { return m_settings; }
    /// Runs `proceed` as soon as no edit is waiting to be saved, unless `receiver` is gone by then.
    void whenSaved(QObject* receiver, const std::function<void()>& proceed);
    /// How many edits have failed so far.
    int failedEdits() const { return m_queues.failedEdits(); }
    /// Only for the code in gui/state. Pages use the commands.
    WorkQueues& queues() { return m_queues; }

    void raiseAlert(const Error& error);

    /// Lives as long as the workspace.
    ToolCatalog& catalog(const QString& server);
    /// Runs `proceed` once the server's catalog holds what is stored now, unless `receiver` is gone by then.
    void whenToolsAreRead(const QString& server, QObject* receiver, const std::function<void()>& proceed);

    /// Log changes, blocked calls and live sessions, from every gateway. main() makes it listen.
    link::AppListener& link() { return m_link; }

signals:
    void configChanged();
    /// Reports a problem that the user should fix. The window shows it.
    void alertRaised(const toolsluice::link::Alert& alert);

private:
    store::Home m_home;
    Clock m_clock;
    store::Config m_config;
    std::optional<Error> m_configProblem;
    platform::PathWatcher m_configWatcher;
    WorkQueues m_queues;
    ServerCommands m_servers{*this};
    GrantCommands m_grants{*this};
    PolicyCommands m_policies{*this};
    LogCommands m_log{*this};
    SettingsCommands m_settings{*this};
    link::AppListener m_link;
    std::map<QString, std::unique_ptr<ToolCatalog>> m_catalogs;
};

} // namespace toolsluice::gui

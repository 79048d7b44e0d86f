#pragma once

#include "core/link/app_link.h"
#include "core/platform/path_watcher.h"
#include "core/store/config/config.h"
#include "gui/state/store_thread.h"
#include "gui/state/tool_catalog.h"

#include <map>

namespace toolsluice::gui {

/// What every page shares: one home's config, database and tools, and news from its gateways.
class Workspace : public QObject {
    Q_OBJECT

public:
    explicit Workspace(store::Home home, Clock clock = systemTime);
    ~Workspace() override;

    const store::Home& home() const { return m_home; }
    const Clock& clock() const { return m_clock; }
    Instant now() const { return m_clock(); }

    /// The last version that could be read. It follows the file.
    const store::Config& config() const { return m_config; }
    /// Why the file cannot be read now.
    const std::optional<Error>& configProblem() const { return m_configProblem; }
    /// Call it after an edit through core/store, to see the edit at once.
    void reloadConfig();

    /// For single rows and other quick work on the GUI thread.
    store::Database& database() { return m_database; }
    StoreThread& background() { return m_background; }

    /// Lives as long as the workspace.
    ToolCatalog& catalog(const QString& server);

    /// Log changes, blocked calls and live sessions, from every gateway. main() makes it listen.
    link::AppListener& link() { return m_link; }

signals:
    void configChanged();
    /// Something that the user should put right. The window shows it.
    void alertRaised(const QString& message);

private:
    store::Home m_home;
    Clock m_clock;
    store::Config m_config;
    std::optional<Error> m_configProblem;
    platform::PathWatcher m_configWatcher;
    store::Database m_database;
    StoreThread m_background;
    link::AppListener m_link;
    std::map<QString, std::unique_ptr<ToolCatalog>> m_catalogs;
};

} // namespace toolsluice::gui

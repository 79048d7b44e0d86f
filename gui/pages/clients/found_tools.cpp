#include "gui/pages/clients/found_tools.h"

#include "core/platform/background.h"
#include "core/store/secrets/credentials.h"
#include "gui/state/workspace.h"

namespace toolsluice::gui {

FoundTools::FoundTools(Workspace& workspace, QObject* parent) : QObject(parent), m_workspace(workspace) {}

FoundTools::Listing FoundTools::listingOf(const SharedServer& server) {
    if (m_workspace.config().findServer(server.name) != nullptr) {
        const ToolCatalog& catalog = m_workspace.catalog(server.name);
        connect(&catalog, &ToolCatalog::toolsChanged, this, &FoundTools::changed, Qt::UniqueConnection);
        if (!catalog.tools().empty()) {
            return {.state = State::Ready, .badged = catalog.badgedTools()};
        }
    }
    const auto scan = m_scans.find(server.name);
    const bool isCurrent =
        scan != m_scans.end() && canScan(server) && scan->second.source == server.resolved()->source;
    return isCurrent ? scan->second.listing : Listing();
}

bool FoundTools::canScan(const SharedServer& server) {
    return !server.uses.empty() && server.resolved() && server.resolved()->isComplete;
}

void FoundTools::scan(const SharedServer& server) {
    if (!canScan(server)) {
        return;
    }
    const mcp::ServerSource source = store::withCredentials(server.resolved()->source, m_workspace.home());
    Scan& started = m_scans[server.name];
    started = {source,
               {.state = State::Scanning},
               std::make_unique<mcp::Discovery>(m_workspace.servers().confined(server.name, source))};
    connect(started.discovery.get(), &mcp::Discovery::finished, this,
            [this, name = server.name](const mcp::DiscoveryOutcome& outcome) { finish(name, outcome); });
    started.discovery->start();
    emit changed();
}

void FoundTools::cancelScans() {
    std::erase_if(m_scans, [](const auto& scan) { return scan.second.listing.state == State::Scanning; });
    emit changed();
}

void FoundTools::finish(const QString& name, const mcp::DiscoveryOutcome& outcome) {
    if (!outcome) {
        m_scans[name].listing = {.state = State::Failed, .failure = outcome.error()};
        emit changed();
        return;
    }
    const auto badge = [tools = outcome->tools] {
        return Listing{State::Ready, policy::badgeTools(tools), tools, {}};
    };
    platform::inBackground(this, badge, [this, name](Listing listing) {
        if (const auto scan = m_scans.find(name); scan != m_scans.end()) {
            scan->second.listing = std::move(listing);
            emit changed();
        }
    });
}

} // namespace toolsluice::gui

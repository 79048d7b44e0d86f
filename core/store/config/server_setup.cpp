#include "core/store/config/server_setup.h"

#include "core/store/config/servers.h"
#include "core/store/policies/policy_files.h"
#include "core/store/secrets/sign_in.h"
#include "core/store/tools/tool_snapshots.h"

namespace toolsluice::store {

namespace {

void warnIfFailed(ServerChange& change, const Result<>& step) {
    if (!step) {
        change.warnings.push_back(step.error());
    }
}

} // namespace

Result<ServerChange> addDiscoveredServer(Database& database, Server server, const std::vector<Tool>& tools,
                                         Instant now) {
    const Home& home = database.home();
    // If the policy is not written below, the gateway writes it.
    server.recommendsOnFirstContact = !server.policyPath;
    return addServer(home, server).and_then([&]() -> Result<ServerChange> {
        ServerChange change;
        warnIfFailed(change, dismissSignIn(home, server.source));
        // A policy made from no tools would deny every tool that the server lists later.
        if (tools.empty()) {
            return change;
        }
        warnIfFailed(change, saveToolSnapshot(database, server.name, {now, tools}));
        return ensureRecommendedPolicy(home, server.name, tools).map([&](const QString& path) {
            return ServerChange{path, change.warnings};
        });
    });
}

Result<ServerChange> removeServerAndTools(Database& database, const QString& name) {
    return removeServer(database.home(), name).map([&] {
        ServerChange change;
        warnIfFailed(change, removeToolSnapshot(database, name));
        return change;
    });
}

} // namespace toolsluice::store

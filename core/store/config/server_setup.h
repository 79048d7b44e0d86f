#pragma once

#include "core/store/config/config.h"
#include "core/store/db/database.h"
#include "core/tool/tool.h"

// Adding and removing a server with all that is stored for it, as both the app and the commands do.
// These may block on the keychain.
namespace toolsluice::store {

struct ServerChange {
    /// The policy of a server that was added with tools.
    std::optional<QString> policyPath;
    /// The later steps that failed. The server was added or removed all the same.
    std::vector<Error> warnings;
};

/// Adds a server that has just listed `tools`, remembers them, and writes the recommended policy. If there
/// are no tools, the gateway writes the policy when the server first lists one.
Result<ServerChange> addDiscoveredServer(Database& database, Server server, const std::vector<Tool>& tools,
                                         Instant now);

/// Removes a server with its grants, secrets and stored tools. Policy files, totals and the log stay.
Result<ServerChange> removeServerAndTools(Database& database, const QString& name);

} // namespace toolsluice::store

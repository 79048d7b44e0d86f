#pragma once

#include "core/store/config/config.h"

namespace toolsluice::store {

/// A server's name goes into a URL and a folder name: 1 to 64 of A-Z, a-z, 0-9, '.', '_' and '-',
/// starting with a letter or digit.
Result<> checkServerName(const QString& name);

/// As checkServerName(), and the name is, in any letter case, neither a registered server's nor kept for a
/// built-in one.
Result<> checkNewServerName(const Config& config, const QString& name);

/// A name for `source` that checkNewServerName() accepts, such as "server-filesystem".
QString suggestServerName(const Config& config, const mcp::ServerSource& source);

/// The name nearest to `wanted` that checkNewServerName() accepts.
QString unusedServerName(const Config& config, const QString& wanted);

/// The registered server, or an error that lists those there are.
Result<Server> serverNamed(const Config& config, const QString& name);
/// The same for starting it or connecting to it, so a built-in server is an error.
Result<Server> mcpServerNamed(const Config& config, const QString& name);

// A source that these three add, change or remove has its secrets put in or taken out of the secret store, so
// they may block on the keychain.

/// Takes the place of an unregistered server of that name, whose grants and totals it keeps.
Result<> addServer(const Home& home, const Server& server);
/// The same within an edit, for a server whose source holds no secret.
Result<> addServerTo(Config& config, const Server& server);
/// Notes the proxies and certificates by which this process reaches a remote server.
void rememberHowToReach(const Home& home, const mcp::ServerSource& source);

/// `change` may alter anything but the name, and a built-in server's source.
Result<> updateServer(const Home& home, const QString& name, const std::function<void(Server&)>& change);

/// Removes a server, registered or not, and its grants. Policy files, totals and the log stay.
Result<> removeServer(const Home& home, const QString& name);

/// The name of a `run` that has neither --server nor --name: the program's, and a hash of the source.
QString unregisteredName(const mcp::ServerSource& source);

/// Notes a `run` without --server in Config::unregistered, unless a registered server has its name.
Result<> recordUnregisteredRun(const Home& home, const QString& name, const mcp::ServerSource& source,
                               const std::optional<QString>& policyPath);

} // namespace toolsluice::store

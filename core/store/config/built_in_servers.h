#pragma once

#include "core/store/config/config.h"

// The servers that stand for clients' own tools. `client` is always a client's id.
namespace toolsluice::store {

/// "codex-built-in".
QString builtInServerName(const QString& client);

/// Null if there is none.
const Server* findBuiltInServer(const Config& config, const QString& client);
/// Nothing unless `server` is a built-in one.
std::optional<QString> clientOfBuiltInServer(const Home& home, const QString& server);

/// Null unless `name` is a registered server that can be started or connected to.
const Server* findMcpServer(const Config& config, const QString& name);
/// Fails for a built-in server, and for a name that no server has and that is kept for one.
Result<> checkNotBuiltIn(const Config& config, const QString& name);

/// Adds what is missing of the server, its recommended policy and the client's grant, and notes where the
/// hook is installed.
Result<> addBuiltInServer(const Home& home, const BuiltIn& builtIn, const QString& grant);
/// The server and its policy stay.
Result<> noteHookRemoved(const Home& home, const QString& client);

/// The file whose time says when the client's hook last ran. It needs no lock, and can be watched.
QString hookStampPath(const Home& home, const QString& client);
Result<> noteHookRun(const Home& home, const QString& client, Instant now);
std::optional<Instant> lastHookRun(const Home& home, const QString& client);

} // namespace toolsluice::store

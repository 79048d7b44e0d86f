#pragma once

#include "app/cli/command.h"
#include "core/mcp/client/discovery.h"
#include "core/policy/eval/layers.h"
#include "core/store/config/config.h"

namespace toolsluice::cli {

/// Whether `--tools FILE` may stand for a server.
enum class ToolsFile { Accepted, Refused };

/// The options that make up SOURCE. A command that has them also sets `takesServerCommand`.
QList<QCommandLineOption> sourceOptions(ToolsFile toolsFile);

/// A paragraph on SOURCE for a command's `details`.
QString sourceHelp(ToolsFile toolsFile);

store::Home homeOf(const Invocation& invocation);

/// The MCP server that was added under `name`.
Result<store::Server> addedServer(const store::Home& home, const QString& name);

/// A sentence with the command that takes out the hook of the client with this id.
QString howToRemoveHook(const QString& client);

/// Whether any part of a SOURCE was given.
bool namesSource(const Invocation& invocation);

/// Fails unless the options name exactly one SOURCE.
Result<> checkOneSource(const Invocation& invocation, ToolsFile toolsFile);

/// The server that SOURCE names. With `--server NAME`, a `-- COMMAND` or a `--url` replaces all of the stored
/// source: the MCP client that starts us supplies the environment, the folder and the headers.
Result<mcp::ServerSource> sourceOf(const Invocation& invocation);

/// What `${project}` stands for in the working folder. Empty if nothing.
QString projectHere();

/// Lists the tools of a server that is started from here, in the sandbox that it would run in.
/// See engine::Start for `addedLayers`.
Result<mcp::DiscoveredServer> discoverHere(const mcp::ServerSource& source, const store::Home& home,
                                           const std::optional<QString>& name,
                                           const std::vector<policy::Layer>& addedLayers = {});

/// The absolute path of `--policy FILE`, if given.
std::optional<QString> policyPathOf(const Invocation& invocation);

} // namespace toolsluice::cli

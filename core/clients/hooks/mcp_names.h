#pragma once

#include "core/clients/known_clients.h"

// From the names of a server and a tool to the one that a client makes of them. No client's way can be
// undone, so the servers are tried one by one.
namespace toolsluice::clients {

/// Whether `name` has the form of an MCP tool's.
bool mayNameMcpTool(const McpNaming& naming, const QString& name);

/// How the names of the server's tools start.
QString toolPrefixOf(const McpNaming& naming, const QString& server);

/// What the client calls the server's tool.
QString prefixedToolName(const McpNaming& naming, const QString& server, const QString& tool);

/// Whether `name` could be that of one of the server's tools, also to a version of the client that changes
/// more of a name than `naming` says.
bool mayBeToolOf(const McpNaming& naming, const QString& server, const QString& name);

} // namespace toolsluice::clients

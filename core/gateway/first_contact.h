#pragma once

#include "core/gateway/server_connection.h"
#include "core/tool/tool.h"

namespace toolsluice::gateway {

using ToolListHandler = std::function<void(const Result<std::vector<Tool>>&)>;

/// Reads the server's whole tool list over a session's own line, in the era and with the capabilities of
/// `occasion`, the client's request that needs it. `handler` is dropped if the server ends first.
void listToolsFor(const mcp::ClientMessage& occasion, ServerConnection& line, ToolListHandler handler);

} // namespace toolsluice::gateway

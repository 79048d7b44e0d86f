#pragma once

#include "core/clients/hooks/mcp_route.h"
#include "core/fronts/hook/hook_front.h"
#include "core/fronts/hook/hook_protocol.h"

// Where a call is made, and who else judges it.
namespace toolsluice::hook {

/// The agent can change the folder of a call, so that is the project only where nothing else tells it.
QString projectFolderOf(const Caller& caller, const Event& event);

/// Whether Cursor has run another client's hook, and has a current one of its own that judges the same call.
bool isJudgedByCursorsHook(engine::Storage& storage, const Caller& caller, const Event& event);

clients::McpRoute routeOf(engine::Storage& storage, const Caller& caller, const Event& event);

} // namespace toolsluice::hook

#pragma once

#include "core/clients/hooks/mcp_route.h"
#include "core/json/json_fwd.h"

// What clients send a hook, and what they take for an answer.
namespace toolsluice::hook {

/// A tool call that a client is about to make.
struct Event {
    /// The client's own id for the conversation. May be empty.
    QString session;
    /// Where the call's relative paths start. Empty if the client does not say.
    QString folder;
    /// The client's project, if the input names it.
    QString project;
    QString tool;
    /// An object.
    SharedJson arguments;
    /// Cursor sent it, whichever client's hook this is.
    bool isFromCursor = false;
    /// Set if the input says which MCP server has the tool.
    std::optional<clients::NamedServer> server;
};

/// Nothing for an event that follows a call, which is too late to stop it. Fails on input of another shape.
Result<std::optional<Event>> parseEvent(clients::HookDialect dialect, QByteArrayView input);

/// Leaves the call to the client's own permissions. Empty for most clients.
QByteArray answerToPass(clients::HookDialect dialect);
QByteArray answerToDeny(clients::HookDialect dialect, const QString& reason);

} // namespace toolsluice::hook

#pragma once

#include "core/gateway/context.h"
#include "core/gateway/open_requests.h"
#include "core/gateway/server_connection.h"
#include "core/gateway/tool_watch.h"

namespace toolsluice::gateway {

enum class OnServerEnd {
    /// The next request starts it again, with backoff, and the client's handshake is replayed.
    Restart,
    EndSession,
};

struct SessionOptions {
    QString server;
    QString grant;
    mcp::ServerSource source;
    /// From --policy: overrides the grant's and the server's.
    std::optional<QString> policyPath;
    link::Front front = link::Front::Stdio;
    OnServerEnd onServerEnd = OnServerEnd::Restart;
    /// False where the protocol has no session (modern HTTP): `session` limits then count per grant.
    bool hasOwnLimits = true;
    /// How long a call waits for the tool list that the gateway asks for when it has not seen one. With none,
    /// it asks for no list, and checks only those that the client asks for.
    std::optional<std::chrono::milliseconds> listingTimeout = std::chrono::seconds(3);
    /// From --keep-env.
    QStringList keptVariables;
    /// Takes the name that the client gives itself in its first request, and returns the grant to use.
    std::function<QString(const QString& clientInfo)> chooseGrant;
};

/// What a session shares with its filters.
struct SessionState {
    SessionState(Context& shared, const SessionOptions& options);

    engine::Snapshot snapshot();
    /// `source`, with the sandbox that this session's policies give it now.
    mcp::ServerSource confined(const mcp::ServerSource& source);
    /// The policy by which lists are filtered. While all calls are denied it hides everything, and while
    /// denials are lifted only what the organisation's layer does.
    policy::Layers listedPolicy();
    /// Engine::review(), with the server's secrets. The app hears of it.
    engine::Review review(const engine::Judgement& allowed, engine::CallResult result);

    Context& context;
    link::LiveSession identity;
    engine::Engine engine;
    QStringList keptVariables;
    ServerConnection server;
    ToolWatch tools;
    OpenRequests open;
    /// The last listedPolicy() that the client knows of.
    policy::Layers announcedPolicy;
    /// False once the session is closing. Later requests fail, and start no server.
    bool takesRequests = true;
};

} // namespace toolsluice::gateway

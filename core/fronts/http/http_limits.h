#pragma once

#include <QtGlobal>

#include <chrono>

namespace toolsluice::gateway::http {

struct Limits {
    qsizetype headBytes = qsizetype{64} << 10;
    /// A larger body is read only after its caller has been identified.
    qint64 unscreenedBodyBytes = qint64{64} << 10;
    qint64 bodyBytes = qint64{32} << 20;
    /// A client that leaves more than this unread when another message is due is dropped.
    qint64 unreadBytes = qint64{32} << 20;
    int connections = 512;
    /// Handshake-era sessions, each with a server process of its own.
    int sessions = 64;
    /// For a connection that is not waiting for a reply to deliver its next request whole.
    std::chrono::milliseconds connectionIdle = std::chrono::minutes(2);
    std::chrono::milliseconds sessionIdle = std::chrono::minutes(30);
    /// A server that leaves `server/discover` unanswered for this long is taken to need a handshake.
    std::chrono::milliseconds probe = std::chrono::seconds(30);
    /// A reply that is not ready by then becomes an event stream; quiet streams get a comment this often.
    std::chrono::milliseconds keepAlive = std::chrono::seconds(10);
};

} // namespace toolsluice::gateway::http

#pragma once

#include "core/base/result.h"
#include "core/fronts/http/http_limits.h"
#include "core/fronts/http/listen_error.h"
#include "core/fronts/http/request_handler.h"

#include <QPointer>
#include <QTcpServer>

#include <vector>

namespace toolsluice::gateway::http {

class Connection;

/// Accepts HTTP/1.1 connections on loopback, and hands over each well-formed request.
class Listener : private QTcpServer {
public:
    Listener(const Limits& limits, RequestHandler& handler);

    /// Call it once.
    tl::expected<quint16, ListenError> start(quint16 port);
    /// Frees the port. Open connections stay until the listener is destroyed.
    void stopAccepting() { close(); }

private:
    void incomingConnection(qintptr descriptor) override;
    bool dropIdleConnection();

    Limits m_limits;
    RequestHandler& m_handler;
    /// Oldest first.
    std::vector<QPointer<Connection>> m_connections;
};

} // namespace toolsluice::gateway::http

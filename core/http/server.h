#pragma once

#include "core/base/result.h"
#include "core/http/message.h"

#include <QTcpServer>

#include <vector>

class QHttpServer;

namespace toolsluice::http {

struct ListenError {
    enum class Kind { PortBusy, Other };

    Kind kind = Kind::Other;
    /// A sentence for the user.
    QString message;
};

/// An HTTP/1.1 server on loopback. QtHttpServer parses and dispatches the requests, on sockets that guard it.
class Server : private QTcpServer {
public:
    Server(const Limits& limits, Handler& handler);
    ~Server() override;

    /// Port 0 takes any free port. Returns the port.
    tl::expected<quint16, ListenError> start(quint16 port);
    /// Frees the port. Open connections stay until the server is destroyed.
    void stopAccepting() { close(); }
    using QTcpServer::errorString;
    using QTcpServer::serverPort;

private:
    void incomingConnection(qintptr descriptor) override;
    bool dropIdleConnection();

    Limits m_limits;
    Handler& m_handler;
    std::unique_ptr<QHttpServer> m_parser;
    /// Oldest first.
    std::vector<QPointer<Connection>> m_connections;
    /// The connection whose input Qt is parsing. From Qt 6.5 a request does not name its socket.
    Connection* m_parsing = nullptr;
};

} // namespace toolsluice::http

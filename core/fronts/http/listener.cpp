#include "core/fronts/http/listener.h"

#include "core/fronts/http/connection.h"

#include <QNetworkProxy>

#include <algorithm>

namespace toolsluice::gateway::http {
namespace {

constexpr int listenBacklog = 1024;
/// Connections over the limit that are kept just long enough to be told so.
constexpr int refusedConnectionLimit = 64;

ListenError listenErrorOf(const QTcpServer& server, quint16 port) {
    if (server.serverError() == QAbstractSocket::AddressInUseError) {
        return {ListenError::Kind::PortBusy,
                QString("Port %1 is in use by another program, or by another Toolsluice gateway.").arg(port)};
    }
    return {ListenError::Kind::Other,
            QString("Cannot listen on port %1: %2.").arg(QString::number(port), server.errorString())};
}

} // namespace

Listener::Listener(const Limits& limits, RequestHandler& handler) : m_limits(limits), m_handler(handler) {
    setProxy(QNetworkProxy::NoProxy);
    setListenBacklogSize(listenBacklog);
}

tl::expected<quint16, ListenError> Listener::start(quint16 port) {
    if (!listen(QHostAddress::LocalHost, port)) {
        return tl::unexpected(listenErrorOf(*this, port));
    }
    return serverPort();
}

void Listener::incomingConnection(qintptr descriptor) {
    std::erase_if(m_connections,
                  [](const auto& known) { return !known || known->state() == Connection::UnconnectedState; });
    const bool hasRoom = std::ssize(m_connections) < m_limits.connections || dropIdleConnection();
    auto* connection = new Connection(descriptor, m_limits, m_handler, this);
    if (std::ssize(m_connections) >= m_limits.connections + refusedConnectionLimit) {
        delete connection;
        return;
    }
    m_connections.emplace_back(connection);
    if (!hasRoom) {
        connection->refuse({Status::Unavailable, "The gateway has too many open connections."});
    }
}

bool Listener::dropIdleConnection() {
    const auto idle =
        std::ranges::find_if(m_connections, [](const auto& known) { return known->isBetweenRequests(); });
    if (idle == m_connections.end()) {
        return false;
    }
    (*idle)->abort();
    m_connections.erase(idle);
    return true;
}

} // namespace toolsluice::gateway::http

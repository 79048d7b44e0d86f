#include "core/http/server.h"

#include "core/http/availability.h"
#include "core/http/connection.h"

#include <QNetworkProxy>

#include <algorithm>

namespace toolsluice::http {
namespace {

constexpr int listenBacklog = 1024;
/// This many connections over the limit are kept long enough to get their 503.
constexpr int refusedConnectionLimit = 64;

#ifdef TOOLSLUICE_NO_HTTP_SERVER

constexpr bool hasParser = false;

template <typename Serve>
void parseRequests(QHttpServer& /*parser*/, QTcpServer& /*listener*/, Serve /*serve*/) {}

#else

constexpr bool hasParser = true;

Method methodOf(const QHttpServerRequest& request) {
    using Parsed = QHttpServerRequest::Method;
    static const QMap<Parsed, Method> methods{
        {Parsed::Get, Method::Get}, {Parsed::Post, Method::Post}, {Parsed::Delete, Method::Delete}};
    return methods.value(request.method(), Method::Other);
}

/// This and headersOf() bridge Qt 6.4 and 6.8. Only a template can drop the branch for the other version.
template <typename HttpServer, typename Dispatch>
void setCatchAll(HttpServer& server, Dispatch dispatch) {
    if constexpr (requires { server.setMissingHandler(&server, dispatch); }) {
        server.setMissingHandler(&server, dispatch);
    } else {
        server.setMissingHandler(
            [dispatch](const QHttpServerRequest& request, QHttpServerResponder&& responder) {
                dispatch(request, responder);
            });
    }
}

template <typename ParsedRequest>
Headers headersOf(const ParsedRequest& request) {
    if constexpr (requires { request.headers().toListOfPairs(); }) {
        return request.headers().toListOfPairs();
    } else {
        return request.headers();
    }
}

template <typename Serve>
void parseRequests(QHttpServer& parser, QTcpServer& listener, Serve serve) {
    // Qt overwrites its request with the connection's next one, so the handler gets a copy.
    setCatchAll(parser, [serve](const QHttpServerRequest& request, QHttpServerResponder& responder) {
        serve({methodOf(request), request.url(), headersOf(request), request.body()}, responder);
    });
    parser.bind(&listener);
}

#endif

} // namespace

std::optional<QString> whyNoServer() {
    if (hasParser) {
        return std::nullopt;
    }
    return "This build has no HTTP endpoint and no browser sign-in, since its Qt lacks the HttpServer "
           "module. "
           "Clients connect through 'toolsluice run', and a remote server can take a token in a header.";
}

Server::Server(const Limits& limits, Handler& handler)
    : m_limits(limits), m_handler(handler), m_parser(std::make_unique<QHttpServer>()) {
    setProxy(QNetworkProxy::NoProxy);
    setListenBacklogSize(listenBacklog);
}

Server::~Server() {
    // Each connection must release its responder while the parser still exists.
    for (const auto& connection : m_connections) {
        if (connection) {
            connection->abort();
        }
    }
    setParent(nullptr);
}

tl::expected<quint16, ListenError> Server::start(quint16 port) {
    if (const std::optional<QString> cause = whyNoServer()) {
        return tl::unexpected(ListenError{.message = *cause});
    }
    if (listen(QHostAddress::LocalHost, port)) {
        // This makes the parser our parent, which the destructor undoes.
        parseRequests(*m_parser, *this, [this](const Request& request, QHttpServerResponder& responder) {
            m_parsing->serve(request, responder);
        });
        return serverPort();
    }
    if (serverError() == QAbstractSocket::AddressInUseError) {
        return tl::unexpected(ListenError{
            ListenError::Kind::PortBusy,
            QString("Port %1 is in use by another program, or by another Toolsluice gateway.").arg(port)});
    }
    return tl::unexpected(ListenError{
        .message = QString("Cannot listen on port %1: %2.").arg(QString::number(port), errorString())});
}

void Server::incomingConnection(qintptr descriptor) {
    std::erase_if(m_connections,
                  [](const auto& known) { return !known || known->state() == Connection::UnconnectedState; });
    const bool hasRoom = std::ssize(m_connections) < m_limits.connections || dropIdleConnection();
    auto* connection = new Connection(descriptor, m_limits, m_handler, this);
    connect(connection, &QIODevice::readyRead, this, [this, connection] { m_parsing = connection; });
    addPendingConnection(connection);
    m_connections.emplace_back(connection);
    if (std::ssize(m_connections) > m_limits.connections + refusedConnectionLimit) {
        connection->abort();
    } else if (!hasRoom) {
        connection->refuse({Status::Unavailable, "The gateway has too many open connections."});
    }
}

bool Server::dropIdleConnection() {
    const auto idle = std::ranges::find_if(m_connections, [](const auto& known) { return known->isIdle(); });
    if (idle == m_connections.end()) {
        return false;
    }
    (*idle)->abort();
    m_connections.erase(idle);
    return true;
}

} // namespace toolsluice::http

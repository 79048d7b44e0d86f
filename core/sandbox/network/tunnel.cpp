#include "core/sandbox/network/tunnel.h"

#include <QHostInfo>

namespace toolsluice::sandbox {

namespace {

constexpr qint64 tunnelBufferSize = qint64(256) * 1024;
constexpr qint64 maxProxyHeadSize = qint64(64) * 1024;
constexpr quint16 webPort = 80;
constexpr quint16 secureWebPort = 443;

bool isConnected(const QTcpSocket& socket) {
    return socket.state() == QAbstractSocket::ConnectedState;
}

/// Moves what `to` has room for, and closes it once `from` has ended. Bytes beyond `allowance` are dropped.
void pump(QTcpSocket& from, QTcpSocket& to, std::optional<qint64>& allowance) {
    if (from.bytesAvailable() > 0 && to.bytesToWrite() < tunnelBufferSize) {
        QByteArray bytes = from.readAll();
        if (allowance) {
            bytes.truncate(*allowance);
            *allowance -= bytes.size();
        }
        if (isConnected(to)) {
            to.write(bytes);
        }
    }
    if (!isConnected(from) && from.bytesAvailable() == 0 && isConnected(to)) {
        to.disconnectFromHost();
    }
}

QUrl urlFor(const QString& scheme, const Endpoint& endpoint) {
    return {scheme + "://" + endpoint.toString()};
}

} // namespace

Tunnel::Tunnel(QTcpSocket* client, std::optional<Endpoint> reached, const ProxySettings& settings,
               QObject* parent)
    : QObject(parent), m_settings(settings), m_client(client), m_reached(std::move(reached)) {
    m_client->setParent(this);
    m_client->setReadBufferSize(tunnelBufferSize);
    m_client->setSocketOption(QAbstractSocket::LowDelayOption, 1);
}

void Tunnel::start() {
    connect(m_client, &QTcpSocket::readyRead, this, &Tunnel::relay);
    connect(m_client, &QTcpSocket::bytesWritten, this, &Tunnel::relay);
    connect(m_client, &QTcpSocket::disconnected, this, &Tunnel::relay, Qt::QueuedConnection);
    // Plain HTTP is read all the same, since the user's own proxy takes it request by request.
    if (m_reached && m_reached->port != webPort) {
        open(*m_reached);
    }
}

void Tunnel::readHead() {
    const QByteArray start = m_client->peek(maxProxyHeadSize);
    const qsizetype end = start.indexOf("\r\n\r\n");
    if (end < 0) {
        if (start.size() == maxProxyHeadSize) {
            fail("431 Request Header Fields Too Large", "The request's head is over 64 KB.");
        }
        return;
    }
    const Result<ProxyRequest> request = parseProxyRequest(m_client->read(end + 4).first(end), m_reached);
    if (request) {
        m_request = *request;
        open(request->endpoint);
    } else {
        fail("400 Bad Request", request.error().message);
    }
}

void Tunnel::open(const Endpoint& endpoint) {
    m_state = State::Connecting;
    m_endpoint = endpoint;
    if (const std::optional<Refusal> refusal = m_settings.filter.refusalOf(endpoint)) {
        refuse(*refusal);
    } else if (const QHostAddress literal(endpoint.host); !literal.isNull()) {
        dial({literal});
    } else {
        QHostInfo::lookupHost(endpoint.host, this,
                              [this](const QHostInfo& found) { dial(found.addresses()); });
    }
}

Result<std::vector<web::Route>> Tunnel::routes() const {
    // Without a sandbox, a program that speaks no HTTP would use no proxy either.
    if (!m_request && m_endpoint.port != secureWebPort) {
        return std::vector{web::Route()};
    }
    const bool isPlain = m_request && !m_request->isTunnel;
    return web::routesTo(urlFor(isPlain ? "http" : "https", m_endpoint), m_settings.variables);
}

/// It connects to the very addresses that were judged, since a name may resolve differently the next time.
void Tunnel::dial(const QList<QHostAddress>& addresses) {
    std::optional<Refusal> refusal;
    std::vector<web::Route> direct;
    for (const QHostAddress& address : addresses) {
        if (const auto against = m_settings.filter.refusalOf(m_endpoint, address)) {
            refusal = refusal.value_or(*against);
        } else {
            direct.push_back({.address = address, .headStart = std::chrono::milliseconds(300)});
        }
    }
    Result<std::vector<web::Route>> found = routes();
    if (!found) {
        fail("502 Bad Gateway", found.error().message);
        return;
    }
    // Another proxy resolves the name itself, and might choose the address that is refused.
    const auto isDirect = [](const web::Route& route) { return route.proxy.hostName().isEmpty(); };
    const bool mayGoDirect = std::ranges::any_of(*found, isDirect);
    std::erase_if(*found, [&](const web::Route& route) { return isDirect(route) || refusal; });
    if (mayGoDirect) {
        found->insert(found->end(), direct.begin(), direct.end());
    }
    if (found->empty()) {
        refusal ? refuse(*refusal)
                : fail("502 Bad Gateway", QString("%1 was not found.").arg(m_endpoint.host));
        return;
    }
    m_dialer = std::make_unique<web::Dialer>(urlFor("tcp", m_endpoint), found);
    connect(m_dialer.get(), &web::Dialer::finished, this, &Tunnel::join);
}

void Tunnel::join() {
    Result<web::Connection> connection = m_dialer->take();
    if (!connection) {
        fail("502 Bad Gateway",
             QString("Cannot reach %1: %2.").arg(m_endpoint.toString(), connection.error().message));
        return;
    }
    const web::Route& route = connection->route;
    if (route.isForwarded && !(m_request && m_request->bodySize)) {
        fail("411 Length Required", "Through your own proxy, a plain HTTP request needs a Content-Length.");
        return;
    }
    m_state = State::Joined;
    m_server = std::move(connection->socket);
    m_server->setReadBufferSize(tunnelBufferSize);
    connect(m_server.get(), &QTcpSocket::readyRead, this, &Tunnel::relay);
    connect(m_server.get(), &QTcpSocket::bytesWritten, this, &Tunnel::relay);
    connect(m_server.get(), &QTcpSocket::disconnected, this, &Tunnel::relay, Qt::QueuedConnection);
    if (m_request && m_request->isTunnel) {
        m_client->write("HTTP/1.1 200 Connection established\r\n\r\n");
    } else if (m_request && route.isForwarded) {
        // That proxy would take a second request to any host.
        m_allowance = m_request->bodySize;
        web::Headers added;
        for (const QByteArray& name : route.proxy.rawHeaderList()) {
            added.emplace_back(name, route.proxy.rawHeader(name));
        }
        m_server->write(m_request->head(true, added));
    } else if (m_request) {
        m_server->write(m_request->head(false));
    }
    relay();
}

void Tunnel::relay() {
    const auto hasEnded = [](const QTcpSocket& socket) {
        return socket.state() == QAbstractSocket::UnconnectedState;
    };
    if (m_state == State::ReadingHead) {
        readHead();
    }
    if (m_state == State::Joined) {
        std::optional<qint64> unlimited;
        pump(*m_client, *m_server, m_allowance);
        pump(*m_server, *m_client, unlimited);
    }
    const bool awaitsServer =
        m_state == State::Connecting || (m_state == State::Joined && !hasEnded(*m_server));
    if (hasEnded(*m_client) && !awaitsServer) {
        emit finished();
    }
}

void Tunnel::refuse(const Refusal& refusal) {
    emit refused(refusal);
    fail("403 Forbidden", refusal.message() + " The user can allow it in Toolsluice.");
}

void Tunnel::fail(const QByteArray& status, const QString& cause) {
    m_state = State::Closing;
    if (isConnected(*m_client) && (!m_reached || m_reached->port == webPort)) {
        const QByteArray body = cause.toUtf8() + '\n';
        m_client->write("HTTP/1.1 " + status +
                        "\r\nContent-Type: text/plain; charset=utf-8\r\nContent-Length: " +
                        QByteArray::number(body.size()) + "\r\nConnection: close\r\n\r\n" + body);
    }
    m_client->disconnectFromHost();
    relay();
}

} // namespace toolsluice::sandbox

#include "core/sandbox/network/proxy.h"

#include <QTcpServer>

namespace toolsluice::sandbox {

namespace {

/// More wait their turn, so that one server cannot use up the descriptors of a gateway for many.
constexpr qsizetype maxTunnels = 128;

} // namespace

platform::OwnNetwork networkFor(const HostFilter& filter) {
    constexpr quint16 usualProxyPort = 3128;
    platform::OwnNetwork network{.ports = {80, 443}};
    for (const Endpoint& entry : filter.entries()) {
        if (entry.port != 0 && !network.ports.contains(entry.port)) {
            network.ports << entry.port;
        }
        const QHostAddress address(entry.host);
        if (address.protocol() == QAbstractSocket::IPv4Protocol && address.isGlobal() &&
            !network.addresses.contains(address.toString())) {
            network.addresses << address.toString();
        }
    }
    quint16 proxyPort = usualProxyPort;
    while (network.ports.contains(proxyPort)) {
        ++proxyPort;
    }
    network.ports.prepend(proxyPort);
    return network;
}

Proxy::Proxy(ProxySettings settings, quint16 proxyPort)
    : m_settings(std::move(settings)), m_proxyPort(proxyPort) {}

Proxy::~Proxy() {
    qDeleteAll(m_tunnels);
}

void Proxy::addListener(qintptr socket) {
    QTcpServer& listener = *m_listeners.emplace_back(std::make_unique<QTcpServer>());
    listener.setMaxPendingConnections(1);
    listener.setSocketDescriptor(socket);
    connect(&listener, &QTcpServer::newConnection, this, &Proxy::acceptWaiting, Qt::QueuedConnection);
}

void Proxy::addNameSocket(qintptr socket) {
    m_names = std::make_unique<NameServer>(socket, m_settings.filter);
    connect(m_names.get(), &NameServer::refused, this, &Proxy::refused);
}

void Proxy::noteFailedConnection(quint32 address, quint16 port) {
    const Endpoint endpoint = endpointAt(QHostAddress(address), port);
    emit refused(m_settings.filter.refusalOf(endpoint).value_or(
        Refusal{.endpoint = endpoint, .rule = m_settings.filter.lastRule(), .needsPort = true}));
}

void Proxy::acceptWaiting() {
    for (const std::unique_ptr<QTcpServer>& listener : m_listeners) {
        if (!listener->hasPendingConnections() || m_tunnels.size() >= maxTunnels) {
            continue;
        }
        QTcpSocket* client = listener->nextPendingConnection();
        const quint16 port = listener->serverPort();
        const auto reached =
            port == m_proxyPort ? std::nullopt : std::optional(endpointAt(client->localAddress(), port));
        auto* tunnel = new Tunnel(client, reached, m_settings, this);
        m_tunnels << tunnel;
        connect(tunnel, &Tunnel::refused, this, &Proxy::refused);
        connect(tunnel, &Tunnel::finished, this, [this, tunnel] {
            if (m_tunnels.remove(tunnel)) {
                tunnel->deleteLater();
                QTimer::singleShot(0, this, &Proxy::acceptWaiting);
            }
        });
        tunnel->start();
    }
}

Endpoint Proxy::endpointAt(const QHostAddress& address, quint16 port) const {
    if (const QString name = m_names ? m_names->nameAt(address) : QString(); !name.isEmpty()) {
        return {name, port};
    }
    const Endpoint literal{address.toString(), port};
    const Endpoint named{"localhost", port};
    const HostFilter& filter = m_settings.filter;
    return address == QHostAddress::LocalHost && filter.refusalOf(literal) && !filter.refusalOf(named)
               ? named
               : literal;
}

} // namespace toolsluice::sandbox

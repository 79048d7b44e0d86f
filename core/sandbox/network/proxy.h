#pragma once

#include "core/platform/sandbox.h"
#include "core/sandbox/network/name_server.h"
#include "core/sandbox/network/tunnel.h"

class QTcpServer;

namespace toolsluice::sandbox {

/// The network that a sandbox with this filter needs. Its first port is the proxy's.
platform::OwnNetwork networkFor(const HostFilter& filter);

/// The only way out of a sandbox's own network. It serves sockets that were made in there: an HTTP proxy, a
/// name server, and the ports at which programs connect that use no proxy.
class Proxy : public QObject {
    Q_OBJECT

public:
    Proxy(ProxySettings settings, quint16 proxyPort);
    ~Proxy() override;

    /// Both take over the socket.
    void addListener(qintptr socket);
    void addNameSocket(qintptr socket);
    /// For one to a port that has no listener.
    void noteFailedConnection(quint32 address, quint16 port);

signals:
    void refused(const toolsluice::sandbox::Refusal& refusal);

private:
    void acceptWaiting();
    Endpoint endpointAt(const QHostAddress& address, quint16 port) const;

    ProxySettings m_settings;
    quint16 m_proxyPort;
    std::unique_ptr<NameServer> m_names;
    std::vector<std::unique_ptr<QTcpServer>> m_listeners;
    QSet<Tunnel*> m_tunnels;
};

} // namespace toolsluice::sandbox

#pragma once

#include "core/sandbox/network/host_filter.h"
#include "core/sandbox/network/proxy_request.h"
#include "core/web/dialer.h"

namespace toolsluice::sandbox {

struct ProxySettings {
    HostFilter filter;
    /// They may name the user's own proxy.
    QProcessEnvironment variables;
};

/// One connection from a sandbox, joined to its host if that may be reached.
class Tunnel : public QObject {
    Q_OBJECT

public:
    /// `reached` is the host that the program believes it talks to. With none, it talks to a proxy.
    /// `settings` must outlive it.
    Tunnel(QTcpSocket* client, std::optional<Endpoint> reached, const ProxySettings& settings,
           QObject* parent);

    void start();

signals:
    void refused(const toolsluice::sandbox::Refusal& refusal);
    /// It may come more than once. Destroy it only with deleteLater().
    void finished();

private:
    enum class State { ReadingHead, Connecting, Joined, Closing };

    void readHead();
    void open(const Endpoint& endpoint);
    void dial(const QList<QHostAddress>& addresses);
    Result<std::vector<web::Route>> routes() const;
    void join();
    void relay();
    void refuse(const Refusal& refusal);
    void fail(const QByteArray& status, const QString& cause);

    const ProxySettings& m_settings;
    QTcpSocket* m_client;
    std::optional<Endpoint> m_reached;
    State m_state = State::ReadingHead;
    Endpoint m_endpoint;
    /// Unset where we read nothing of what passes.
    std::optional<ProxyRequest> m_request;
    std::unique_ptr<web::Dialer> m_dialer;
    std::unique_ptr<QTcpSocket> m_server;
    /// Set if only so many more bytes may go to the server.
    std::optional<qint64> m_allowance;
};

} // namespace toolsluice::sandbox

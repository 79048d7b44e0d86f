#pragma once

#include "core/base/clock.h"
#include "core/base/result.h"
#include "core/http/server.h"
#include "core/link/notices.h"
#include "core/store/config/home.h"

#include <QObject>
#include <QUrl>

#include <memory>
#include <optional>

namespace toolsluice::gateway {

using http::ListenError;

struct SessionLimits {
    /// The number of handshake-era sessions, each of which has a server process of its own.
    int sessions = 64;
    std::chrono::milliseconds sessionIdle = std::chrono::minutes(30);
    /// A server that leaves `server/discover` unanswered for this long is taken to need a handshake.
    std::chrono::milliseconds probe = std::chrono::seconds(30);
};

struct HttpOptions {
    /// 0 takes any free port.
    quint16 port = 0;
    /// The grant of requests that carry no token. Without one they get 401.
    std::optional<QString> anonymousGrant;
    SessionLimits limits;
    Clock clock = systemTime;
};

/// http://127.0.0.1:PORT/mcp/SERVER
QUrl endpointUrl(quint16 port, const QString& server);

/// The Streamable HTTP gateway for every registered server. Create, use and destroy it on one thread.
/// Edits to the configuration apply to the next request. Log rows and server states reach the app
/// through the app link.
class HttpFront : public QObject {
    Q_OBJECT

public:
    HttpFront(const store::Home& home, HttpOptions options, QObject* parent = nullptr);
    ~HttpFront() override;

    /// Starts to serve on loopback, and returns the port.
    tl::expected<quint16, ListenError> listen();
    /// Closes the port at once, and gives each server a few seconds to end; stopped() follows. It can listen
    /// again straight away. Destroying the front ends the servers at once.
    void stop();
    /// None unless it is listening.
    std::optional<quint16> port() const { return m_port; }

signals:
    /// Emitted from the event loop after stop(), once no server is left.
    void stopped();
    /// The alert is also sent to the app.
    void alertRaised(const toolsluice::link::Alert& alert);

private:
    struct Parts;

    void finishStopping();

    HttpOptions m_options;
    std::unique_ptr<Parts> m_parts;
    std::optional<quint16> m_port;
};

} // namespace toolsluice::gateway

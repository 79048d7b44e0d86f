#include "core/fronts/http/http_front.h"

#include "core/fronts/http/endpoint.h"

namespace toolsluice::gateway {

/// Each member may use those above it, so they are destroyed from the bottom up.
struct HttpFront::Parts {
    Parts(const store::Home& home, const HttpOptions& options)
        : context(home, options.clock), channels(context, options.limits),
          endpoint(context, channels, options.anonymousGrant) {}

    Context context;
    streamable::Channels channels;
    streamable::Endpoint endpoint;
    std::unique_ptr<http::Server> server;
};

QUrl endpointUrl(quint16 port, const QString& server) {
    return {QString("http://127.0.0.1:%1/mcp/%2").arg(QString::number(port), server)};
}

HttpFront::HttpFront(const store::Home& home, HttpOptions options, QObject* parent)
    : QObject(parent), m_options(std::move(options)), m_parts(std::make_unique<Parts>(home, m_options)) {
    connect(&m_parts->context, &Context::alertRaised, this, &HttpFront::alertRaised);
    connect(&m_parts->channels, &streamable::Channels::emptied, this, &HttpFront::finishStopping,
            Qt::QueuedConnection);
}

HttpFront::~HttpFront() = default;

tl::expected<quint16, ListenError> HttpFront::listen() {
    if (m_port) {
        return *m_port;
    }
    auto server = std::make_unique<http::Server>(http::Limits(), m_parts->endpoint);
    auto port = server->start(m_options.port);
    if (port) {
        m_port = *port;
        m_parts->endpoint.setPort(m_port);
        m_parts->server = std::move(server);
    }
    return port;
}

void HttpFront::stop() {
    if (std::exchange(m_port, std::nullopt)) {
        m_parts->endpoint.setPort(std::nullopt);
        m_parts->server->stopAccepting();
        m_parts->channels.closeAll();
        QMetaObject::invokeMethod(this, &HttpFront::finishStopping, Qt::QueuedConnection);
    }
}

/// Connections stay open until the servers have ended, so that open calls get their error.
void HttpFront::finishStopping() {
    if (!m_port && m_parts->server && m_parts->channels.isEmpty()) {
        m_parts->server.reset();
        emit stopped();
    }
}

} // namespace toolsluice::gateway

#pragma once

#include "core/base/result.h"
#include "core/http/server.h"

#include <QHash>

#include <optional>

namespace toolsluice::mcp::oauth {

/// Serves the redirect URI, to which the browser brings the result of a sign-in.
class RedirectListener : private http::Handler {
public:
    using Parameters = QHash<QString, QString>;

    RedirectListener();

    /// Port 0 takes any free port.
    Result<> listen(quint16 port);
    quint16 port() const { return m_server.serverPort(); }
    QString uri() const { return uriAt(port()); }
    static QString uriAt(quint16 port);

    /// Blocks until a request brings `state`. Other requests are refused, since any web page can send one.
    Result<Parameters> waitFor(const QString& state);

private:
    void handle(const http::Request& request, const http::ReplyPtr& reply) override;
    void refuse(const http::Refusal& refusal, const std::optional<http::Request>& head,
                http::Reply& reply) override;

    QString m_state;
    std::optional<Parameters> m_received;
    http::Server m_server;
};

} // namespace toolsluice::mcp::oauth

#pragma once

#include "core/base/result.h"

#include <QHash>
#include <QTcpServer>

#include <optional>

namespace toolsluice::mcp::oauth {

/// Where the browser comes back to, on loopback.
class RedirectListener {
public:
    using Parameters = QHash<QString, QString>;

    RedirectListener();

    /// Port 0 is any free one.
    Result<> listen(quint16 port);
    quint16 port() const { return m_server.serverPort(); }
    QString uri() const { return uriAt(port()); }
    static QString uriAt(quint16 port);

    /// Blocks until a visit brings `state`. Others are turned away, since any web page can send one.
    Result<Parameters> waitFor(const QString& state);

private:
    void serve(QTcpSocket& visitor);

    QString m_state;
    std::optional<Parameters> m_received;
    QTcpServer m_server;
};

} // namespace toolsluice::mcp::oauth

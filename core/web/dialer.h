#pragma once

#include "core/web/network_settings.h"

#include <QTcpSocket>
#include <QTimer>
#include <QUrl>

#include <memory>

namespace toolsluice::web {

struct Connection {
    std::unique_ptr<QTcpSocket> socket;
    Route route;
};

/// Opens one connection, by the first route that works.
class Dialer : public QObject {
    Q_OBJECT

public:
    explicit Dialer(const QUrl& url) : Dialer(url, routesTo(url)) {}
    /// `routes` is not empty. Only an https URL gets TLS.
    Dialer(QUrl url, Result<std::vector<Route>> routes);

    /// Once finished() has come. An error is part of a sentence.
    Result<Connection> take() { return std::move(m_outcome); }
    /// Whether no route led to the server, as when it is down or this machine is offline.
    bool foundNoServer() const { return m_foundNoServer; }

signals:
    /// Comes once, and never before the constructor returns.
    void finished();

private:
    void tryNextRoute();
    void checkAttempts();
    void checkHandshake();
    void finish(Result<Connection> outcome);

    QUrl m_url;
    std::vector<Route> m_routes;
    std::vector<Connection> m_attempts;
    /// The attempt that has connected, during its TLS handshake.
    Connection m_chosen;
    Result<Connection> m_outcome;
    QTimer m_headStart;
    QTimer m_timeout;
    bool m_foundNoServer = false;
};

} // namespace toolsluice::web

#include "core/web/dialer.h"

#include "core/platform/diagnostics.h"
#include "core/web/message.h"

#include <QSslConfiguration>
#include <QSslSocket>

#include <algorithm>

namespace toolsluice::web {

namespace {

constexpr std::chrono::seconds connectTimeout(30);

bool isIn(QAbstractSocket::SocketState state, const Connection& attempt) {
    return attempt.socket->state() == state;
}

QString whyItFailed(const Connection& attempt) {
    const QNetworkProxy& proxy = attempt.route.proxy;
    const QString cause = attempt.socket->errorString();
    return proxy.hostName().isEmpty()
               ? cause
               : QString("%1 (through the proxy %2:%3)").arg(cause, proxy.hostName()).arg(proxy.port());
}

} // namespace

Dialer::Dialer(QUrl url, Result<std::vector<Route>> routes) : m_url(std::move(url)) {
    m_headStart.setSingleShot(true);
    connect(&m_headStart, &QTimer::timeout, this, &Dialer::tryNextRoute);
    connect(&m_timeout, &QTimer::timeout, this, [this] {
        m_foundNoServer = m_chosen.socket == nullptr;
        finish(failure(QString("No connection within %1 seconds").arg(connectTimeout.count())));
    });
    m_timeout.start(connectTimeout);
    if (routes) {
        m_routes = std::move(*routes);
        tryNextRoute();
    } else {
        finish(failure(routes.error()));
    }
}

void Dialer::tryNextRoute() {
    if (m_attempts.size() >= m_routes.size()) {
        return;
    }
    const Route& route = m_routes.at(m_attempts.size());
    // A plain socket spares the loading of the TLS library.
    std::unique_ptr<QTcpSocket> made =
        m_url.scheme() == u"https" ? std::make_unique<QSslSocket>() : std::make_unique<QTcpSocket>();
    QTcpSocket& socket = *m_attempts.emplace_back(Connection{std::move(made), route}).socket;
    connect(&socket, &QAbstractSocket::connected, this, &Dialer::checkAttempts, Qt::QueuedConnection);
    connect(&socket, &QAbstractSocket::errorOccurred, this, &Dialer::checkAttempts, Qt::QueuedConnection);
    if (!route.proxy.hostName().isEmpty()) {
        qCDebug(remoteLog).noquote() << "Using the proxy" << route.proxy.hostName() << "on port"
                                     << route.proxy.port() << "for" << originOf(m_url);
    }
    socket.setProxy(route.isForwarded ? QNetworkProxy(QNetworkProxy::NoProxy) : route.proxy);
    const QString host = route.address.isNull() ? m_url.host(QUrl::FullyEncoded) : route.address.toString();
    socket.connectToHost(route.isForwarded ? route.proxy.hostName() : host,
                         route.isForwarded ? route.proxy.port() : portOf(m_url), QIODevice::ReadWrite,
                         route.protocol);
    m_headStart.start(route.headStart);
}

void Dialer::checkAttempts() {
    if (m_attempts.empty()) {
        checkHandshake();
        return;
    }
    const auto open =
        std::ranges::find_if(m_attempts, std::bind_front(isIn, QAbstractSocket::ConnectedState));
    if (open != m_attempts.end()) {
        m_chosen = std::move(*open);
        m_attempts.clear();
        m_headStart.stop();
        m_chosen.socket->setSocketOption(QAbstractSocket::LowDelayOption, 1);
        m_chosen.socket->setSocketOption(QAbstractSocket::KeepAliveOption, 1);
        if (auto* tls = qobject_cast<QSslSocket*>(m_chosen.socket.get())) {
            connect(tls, &QSslSocket::encrypted, this, &Dialer::checkHandshake, Qt::QueuedConnection);
            tls->setSslConfiguration(tlsConfigurationFor(m_url));
            tls->startClientEncryption();
        } else {
            finish(std::move(m_chosen));
        }
    } else if (std::ranges::all_of(m_attempts, std::bind_front(isIn, QAbstractSocket::UnconnectedState))) {
        m_foundNoServer = m_attempts.size() == m_routes.size();
        m_foundNoServer ? finish(failure(whyItFailed(m_attempts.front()))) : tryNextRoute();
    }
}

void Dialer::checkHandshake() {
    const auto* tls = qobject_cast<QSslSocket*>(m_chosen.socket.get());
    if (tls == nullptr) {
        return;
    }
    if (tls->isEncrypted()) {
        finish(std::move(m_chosen));
    } else if (tls->state() != QAbstractSocket::ConnectedState) {
        const QString advice =
            tls->sslHandshakeErrors().isEmpty() ? QString() : ". " + adviceOnCertificateOf(m_url);
        finish(failure("TLS handshake failed: " + tls->errorString() + advice));
    }
}

void Dialer::finish(Result<Connection> outcome) {
    m_headStart.stop();
    m_timeout.stop();
    m_outcome = std::move(outcome);
    m_attempts.clear();
    m_chosen = {};
    QMetaObject::invokeMethod(this, &Dialer::finished, Qt::QueuedConnection);
}

} // namespace toolsluice::web

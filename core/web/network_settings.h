#pragma once

#include "core/base/result.h"

#include <QNetworkProxy>
#include <QProcessEnvironment>

#include <chrono>
#include <functional>
#include <vector>

class QSslConfiguration;

namespace toolsluice::web {

/// The variables that choose a proxy, and those that name certificates to trust.
const QStringList& proxyVariables();
const QStringList& certificateVariables();

using VariablesByUrl = std::function<QProcessEnvironment(const QUrl&)>;

/// Stands in for the variables that a client strips from its children. They may be out of date, so a
/// proxy that they name and that cannot be reached is gone around. Call it before any request.
void useRememberedVariables(VariablesByUrl variables);

/// One way to connect to a server.
struct Route {
    QNetworkProxy proxy{QNetworkProxy::NoProxy};
    /// The proxy takes the requests themselves, and makes no tunnel.
    bool isForwarded = false;
    /// Where to connect to without a proxy, in place of what the host's name resolves to.
    QHostAddress address;
    QAbstractSocket::NetworkLayerProtocol protocol = QAbstractSocket::AnyIPProtocol;
    /// How long it is tried alone, before the next route is tried beside it.
    std::chrono::milliseconds headStart{1000};
};

/// The proxy that the variables choose for `url`, as curl reads them: NoProxy if they exempt it, and
/// DefaultProxy if they say nothing.
Result<QNetworkProxy> proxyFor(const QUrl& url, const QProcessEnvironment& variables);

/// Best first, and never empty. `variables` decide, else the remembered ones, else the system's settings.
/// Loopback has no proxy.
Result<std::vector<Route>>
routesTo(const QUrl& url, const QProcessEnvironment& variables = QProcessEnvironment::systemEnvironment());

/// Trusts the system's authorities, and those that the variables name.
QSslConfiguration tlsConfigurationFor(const QUrl& url);

/// What to do about a certificate of `url` that is not trusted. Part of a sentence.
QString adviceOnCertificateOf(const QUrl& url);

} // namespace toolsluice::web

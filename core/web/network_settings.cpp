#include "core/web/network_settings.h"

#include "core/web/message.h"

#include <QDir>
#include <QFileInfo>
#include <QRegularExpression>
#include <QSslConfiguration>
#include <QUrl>

#include <algorithm>
#include <mutex>

namespace toolsluice::web {

namespace {

VariablesByUrl& rememberedVariables() {
    static VariablesByUrl variables = [](const QUrl&) { return QProcessEnvironment(); };
    return variables;
}

QString inEitherCase(const QProcessEnvironment& variables, const QString& name) {
    const QString value = variables.value(name).trimmed();
    return value.isEmpty() ? variables.value(name.toUpper()).trimmed() : value;
}

/// `entry` is *, a domain with all its subdomains, an address or a subnet. A domain or an address may have a
/// port.
bool isExempt(const QUrl& url, const QString& entry) {
    static const QRegularExpression margins(R"(\A\*?\.|\.\z)");
    const QHostAddress address(url.host());
    if (entry.contains('/') || !QHostAddress(entry).isNull()) {
        return entry.contains('/') ? address.isInSubnet(QHostAddress::parseSubnet(entry))
                                   : address == QHostAddress(entry);
    }
    const QUrl named("//" + QString(entry).remove(margins));
    const QString host = '.' + url.host().remove(margins);
    return entry == u"*" ||
           (!named.host().isEmpty() && named.port(portOf(url)) == portOf(url) &&
            (address.isNull() ? host.endsWith('.' + named.host()) : url.host() == named.host()));
}

Result<QNetworkProxy> readProxy(const QString& variable, const QString& value) {
    constexpr int socksPort = 1080;
    const QUrl url(value.contains("://") ? value : "http://" + value);
    const bool isSocks = QStringList{"socks", "socks5", "socks5h"}.contains(url.scheme());
    if (!url.isValid() || url.host().isEmpty() || (!isSocks && url.scheme() != u"http")) {
        // The value may hold a password.
        return failure(QString("%1 must name an http:// or socks5:// proxy").arg(variable));
    }
    return QNetworkProxy(isSocks ? QNetworkProxy::Socks5Proxy : QNetworkProxy::HttpProxy, url.host(),
                         isSocks ? static_cast<quint16>(url.port(socksPort)) : portOf(url), url.userName(),
                         url.password());
}

std::vector<Route> directRoutesTo(const QUrl& url) {
    if (!QHostAddress(url.host()).isNull()) {
        return {Route()};
    }
    // Qt tries a host's addresses in turn, and waits 30 seconds where IPv6 is lost without a word.
    return {{.headStart = std::chrono::milliseconds(300)}, {.protocol = QAbstractSocket::IPv4Protocol}};
}

std::vector<Route> routesThrough(const QNetworkProxy& proxy, const QUrl& url) {
    if (proxy.type() != QNetworkProxy::HttpProxy) {
        return {{.proxy = proxy}};
    }
    Route route{.proxy = {proxy.type(), proxy.hostName(), proxy.port()},
                .isForwarded = url.scheme() == u"http"};
    if (proxy.user().isEmpty()) {
        return {route};
    }
    // The password goes with the first request. Qt waits for a challenge, which may name another scheme.
    route.proxy.setRawHeader("Proxy-Authorization",
                             "Basic " + (proxy.user() + ':' + proxy.password()).toUtf8().toBase64());
    return route.isForwarded ? std::vector{route} : std::vector<Route>{route, {.proxy = proxy}};
}

/// Files and folders.
QStringList authoritiesFor(const QUrl& url) {
    const QProcessEnvironment remembered = rememberedVariables()(url);
    QStringList paths;
    for (const QString& name : certificateVariables()) {
        const QString own = qEnvironmentVariable(qPrintable(name));
        paths << (own.isEmpty() ? remembered.value(name) : own)
                     .split(QDir::listSeparator(), Qt::SkipEmptyParts);
    }
    return paths;
}

QSslConfiguration makeTlsConfiguration(const QStringList& authorities) {
    QList<QSslCertificate> added;
    for (const QString& path : authorities) {
        const QFileInfoList files =
            QFileInfo(path).isDir() ? QDir(path).entryInfoList(QDir::Files) : QFileInfoList{QFileInfo(path)};
        for (const QFileInfo& file : files) {
            added += QSslCertificate::fromPath(file.filePath());
        }
    }
    QSslConfiguration configuration = QSslConfiguration::defaultConfiguration();
    if (!added.isEmpty()) {
        configuration.setCaCertificates(QSslConfiguration::systemCaCertificates() + added);
    }
    return configuration;
}

} // namespace

const QStringList& proxyVariables() {
    static const QStringList names{"https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY",
                                   "all_proxy",   "ALL_PROXY",   "no_proxy",   "NO_PROXY"};
    return names;
}

const QStringList& certificateVariables() {
    static const QStringList names{"SSL_CERT_FILE",      "SSL_CERT_DIR",   "NODE_EXTRA_CA_CERTS",
                                   "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "CODEX_CA_CERTIFICATE"};
    return names;
}

void useRememberedVariables(VariablesByUrl variables) {
    rememberedVariables() = std::move(variables);
}

Result<QNetworkProxy> proxyFor(const QUrl& url, const QProcessEnvironment& variables) {
    static const QRegularExpression separator(R"([\s,;]+)");
    const QStringList exempt = inEitherCase(variables, "no_proxy").split(separator, Qt::SkipEmptyParts);
    if (isLoopback(url) || std::ranges::any_of(exempt, std::bind_front(isExempt, url))) {
        return QNetworkProxy(QNetworkProxy::NoProxy);
    }
    // As in Node, http_proxy also serves HTTPS when nothing else does.
    for (const QString& name : QStringList{url.scheme() + "_proxy", "all_proxy", "http_proxy"}) {
        if (const QString value = inEitherCase(variables, name); !value.isEmpty()) {
            return readProxy(name, value);
        }
    }
    return QNetworkProxy();
}

Result<std::vector<Route>> routesTo(const QUrl& url, const QProcessEnvironment& variables) {
    const auto routesBy = [&](const QNetworkProxy& proxy) {
        return proxy.hostName().isEmpty() ? directRoutesTo(url) : routesThrough(proxy, url);
    };
    const Result<QNetworkProxy> own = proxyFor(url, variables);
    if (!own || own->type() != QNetworkProxy::DefaultProxy) {
        return own.map(routesBy);
    }
    const QNetworkProxy remembered = proxyFor(url, rememberedVariables()(url)).value_or(QNetworkProxy());
    if (remembered.type() == QNetworkProxy::DefaultProxy) {
        return routesBy(QNetworkProxyFactory::systemProxyForQuery(QNetworkProxyQuery(url)).value(0));
    }
    std::vector<Route> routes = routesBy(remembered);
    if (remembered.type() != QNetworkProxy::NoProxy) {
        std::ranges::copy(directRoutesTo(url), std::back_inserter(routes));
    }
    return routes;
}

QSslConfiguration tlsConfigurationFor(const QUrl& url) {
    static std::mutex mutex;
    static QHash<QStringList, QSslConfiguration> made;
    const QStringList authorities = authoritiesFor(url);
    const std::scoped_lock lock(mutex);
    if (!made.contains(authorities)) {
        made.insert(authorities, makeTlsConfiguration(authorities));
    }
    return made.value(authorities);
}

QString adviceOnCertificateOf(const QUrl& url) {
    for (const QString& path : authoritiesFor(url)) {
        if (!QFileInfo::exists(path)) {
            return QString("%1 was named as a certificate authority, and does not exist").arg(path);
        }
    }
    return "To trust your own certificate authority, name its file in SSL_CERT_FILE";
}

} // namespace toolsluice::web

#include "core/mcp/remote/network.h"

#include "core/platform/diagnostics.h"

#include <QHostAddress>
#include <QNetworkProxy>
#include <QNetworkReply>
#include <QRegularExpression>
#include <QSslConfiguration>

#include <algorithm>
#include <mutex>

namespace toolsluice::mcp {

namespace {

class SystemProxyUnlessLoopback : public QNetworkProxyFactory {
public:
    QList<QNetworkProxy> queryProxy(const QNetworkProxyQuery& query) override {
        QList<QNetworkProxy> proxies = isLoopback(query.url()) ? QList{QNetworkProxy(QNetworkProxy::NoProxy)}
                                                               : systemProxyForQuery(query);
        if (const QNetworkProxy proxy = proxies.value(0); !proxy.hostName().isEmpty()) {
            qCDebug(remoteLog).noquote() << "Using the proxy" << proxy.hostName() << "on port" << proxy.port()
                                         << "for" << originOf(query.url());
        }
        return proxies;
    }
};

/// Prints each request and what came of it, for --verbose.
class LoggingNetworkManager : public QNetworkAccessManager {
protected:
    QNetworkReply* createRequest(Operation operation, const QNetworkRequest& request,
                                 QIODevice* body) override {
        QNetworkReply* reply = QNetworkAccessManager::createRequest(operation, request, body);
        if (remoteLog().isDebugEnabled()) {
            const char* method = operation == PostOperation  ? "POST "
                                 : operation == GetOperation ? "GET "
                                                             : "DELETE ";
            watch(reply, method + maskedUrl(request.url()));
        }
        return reply;
    }

private:
    static void watch(QNetworkReply* reply, const QString& request) {
        qCDebug(remoteLog).noquote() << request;
        connect(reply, &QNetworkReply::metaDataChanged, reply, [reply, request] {
            qCDebug(remoteLog).noquote() << request << "was answered with status" << statusOf(*reply);
        });
        connect(reply, &QNetworkReply::errorOccurred, reply,
                [reply, request](QNetworkReply::NetworkError error) {
                    // The text of an HTTP error quotes the URL and the server, so only its status is printed.
                    if (error != QNetworkReply::OperationCanceledError && statusOf(*reply) < 300) {
                        qCDebug(remoteLog).noquote()
                            << request << "failed:"
                            << reply->errorString().replace(reply->url().toString(), maskedUrl(reply->url()));
                    }
                });
    }
};

/// A body that cannot be rewound, so Qt cannot send it twice.
class OneShotBody : public QIODevice {
public:
    explicit OneShotBody(QByteArray bytes) : m_bytes(std::move(bytes)) {}

    bool isSequential() const override { return true; }
    bool reset() override { return false; }
    qint64 bytesAvailable() const override { return m_bytes.size() - m_taken; }

protected:
    qint64 readData(char* data, qint64 maxSize) override {
        if (m_taken == m_bytes.size()) {
            return -1;
        }
        const qint64 size = std::min(maxSize, m_bytes.size() - m_taken);
        std::copy_n(m_bytes.constData() + m_taken, size, data);
        m_taken += size;
        if (m_taken == m_bytes.size()) {
            emit readChannelFinished();
        }
        return size;
    }
    qint64 writeData(const char* /*data*/, qint64 /*size*/) override { return -1; }

private:
    QByteArray m_bytes;
    qint64 m_taken = 0;
};

/// OpenSSL's way of naming a company's own authority, which Qt does not read.
void trustCertificatesInEnvironment() {
    if (const QString path = qEnvironmentVariable("SSL_CERT_FILE"); !path.isEmpty()) {
        QSslConfiguration configuration = QSslConfiguration::defaultConfiguration();
        configuration.setCaCertificates(QSslConfiguration::systemCaCertificates() +
                                        QSslCertificate::fromPath(path));
        QSslConfiguration::setDefaultConfiguration(configuration);
    }
}

} // namespace

bool isLoopback(const QUrl& url) {
    return url.host() == u"localhost" || QHostAddress(url.host()).isLoopback();
}

bool isWebAddress(const QUrl& url) {
    return url.isValid() && !url.host().isEmpty() && (url.scheme() == u"http" || url.scheme() == u"https");
}

QString originOf(const QUrl& url) {
    const int defaultPort = url.scheme() == "https" ? 443 : 80;
    QUrl origin;
    origin.setScheme(url.scheme());
    origin.setHost(url.host());
    origin.setPort(url.port() == defaultPort ? -1 : url.port());
    return origin.toString(QUrl::FullyEncoded);
}

QString maskedUrl(const QUrl& url) {
    static const QRegularExpression wellKnown(
        R"(\A(|mcp|sse|messages?|api|v\d|oauth2?|authorize|token|register|\.well-known|openid-configuration|)"
        R"(oauth-protected-resource|oauth-authorization-server)\z)");
    QStringList segments = url.path().split('/');
    for (QString& segment : segments) {
        segment = segment.contains(wellKnown) ? segment : "…";
    }
    return originOf(url) + segments.join('/') + (url.hasQuery() ? "?…" : "");
}

int statusOf(const QNetworkReply& reply) {
    return reply.attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
}

bool isSameOrigin(const QUrl& left, const QUrl& right) {
    return originOf(left) == originOf(right);
}

std::unique_ptr<QNetworkAccessManager> makeNetworkManager() {
    static std::once_flag once;
    std::call_once(once, trustCertificatesInEnvironment);
    auto manager = std::make_unique<LoggingNetworkManager>();
    manager->setProxyFactory(new SystemProxyUnlessLoopback);
    manager->setRedirectPolicy(QNetworkRequest::ManualRedirectPolicy);
    return manager;
}

QNetworkReply* postOnce(QNetworkAccessManager& manager, QNetworkRequest request, const QByteArray& body,
                        const std::function<void()>& onWritten) {
    request.setAttribute(QNetworkRequest::DoNotBufferUploadDataAttribute, true);
    request.setHeader(QNetworkRequest::ContentLengthHeader, body.size());
    auto* device = new OneShotBody(body);
    device->open(QIODevice::ReadOnly | QIODevice::Unbuffered);
    if (onWritten) {
        QObject::connect(device, &QIODevice::readChannelFinished, device, onWritten, Qt::QueuedConnection);
    }
    QNetworkReply* reply = manager.post(request, device);
    device->setParent(reply);
    return reply;
}

} // namespace toolsluice::mcp

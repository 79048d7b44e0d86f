#include "core/mcp/remote/http_client.h"

#include "core/base/text.h"
#include "core/base/version.h"
#include "core/mcp/remote/network.h"
#include "core/mcp/remote/url_source.h"

#include <QNetworkCookieJar>
#include <QNetworkReply>
#include <QUrlQuery>

#include <algorithm>

namespace toolsluice::mcp {

namespace {

/// A manager has six connections to a host, and makes a seventh request wait. One is left for a connection
/// that is still closing.
constexpr qsizetype maxRequestsPerManager = 5;
constexpr qint64 replyBufferBytes = qint64(256) << 10;
/// Masking shorter values would garble a message.
constexpr qsizetype minSecretLength = 6;
constexpr qsizetype minPathSecretLength = 16;

bool hasRoom(const std::unique_ptr<QNetworkAccessManager>& manager) {
    const auto replies = manager->findChildren<QNetworkReply*>(Qt::FindDirectChildrenOnly);
    return std::ranges::count_if(replies, &QNetworkReply::isRunning) < maxRequestsPerManager;
}

} // namespace

HttpClient::HttpClient(UrlSource source, HttpHeaders fixedHeaders)
    : m_source(std::move(source)), m_fixedHeaders(std::move(fixedHeaders)),
      m_cookies(new QNetworkCookieJar(this)) {
    for (const auto& header : m_fixedHeaders) {
        const QString value = toQString(header.second);
        addSecret(value);
        addSecret(value.section(' ', -1));
    }
    addSecret(url().password());
    for (const auto format : {QUrl::FullyEncoded, QUrl::FullyDecoded}) {
        for (const auto& item : QUrlQuery(url()).queryItems(format)) {
            addSecret(item.second);
        }
    }
    for (const QString& segment : url().path().split('/')) {
        if (segment.size() >= minPathSecretLength) {
            addSecret(segment);
        }
    }
}

HttpClient::~HttpClient() = default;

TokenSource* HttpClient::tokens() const {
    return hasHeader(m_fixedHeaders, "Authorization") ? nullptr : m_source.credentials.tokens.get();
}

QNetworkReply* HttpClient::send(const HttpRequest& request, const QByteArray& token,
                                const std::function<void()>& onWritten) {
    QNetworkRequest prepared(request.url.adjusted(QUrl::RemoveUserInfo));
    // Qt's HTTP/2 and its decompression both read on however far behind we are.
    prepared.setAttribute(QNetworkRequest::Http2AllowedAttribute, false);
    prepared.setRawHeader("User-Agent", QString("Toolsluice/%1").arg(productVersion()).toUtf8());
    for (const HttpHeaders& headers : {m_fixedHeaders, request.headers}) {
        for (const auto& [name, value] : headers) {
            // To Qt a null value means no header.
            prepared.setRawHeader(name, value.isNull() ? QByteArray("") : value);
        }
    }
    prepared.setRawHeader("Accept-Encoding", "identity");
    if (!token.isEmpty()) {
        addSecret(toQString(token));
        prepared.setRawHeader("Authorization", "Bearer " + token);
    }

    QNetworkAccessManager& manager = managerWithRoom();
    QNetworkReply* reply = nullptr;
    switch (request.method) {
    case HttpRequest::Method::Get:
        reply = manager.get(prepared);
        break;
    case HttpRequest::Method::Post:
        reply = postOnce(manager, prepared, request.body, onWritten);
        break;
    case HttpRequest::Method::Delete:
        reply = manager.deleteResource(prepared);
        break;
    }
    // A POST starts from the event loop, and takes no notice of a size that is set before then.
    QMetaObject::invokeMethod(
        reply, [reply] { reply->setReadBufferSize(replyBufferBytes); }, Qt::QueuedConnection);
    return reply;
}

QString HttpClient::withoutSecrets(QString text) const {
    for (const QString& secret : m_secrets) {
        text.replace(secret, "…");
    }
    return text;
}

void HttpClient::setReadingPaused(bool isPaused) {
    if (std::exchange(m_isReadingPaused, isPaused) && !isPaused) {
        emit readingResumed();
    }
}

QNetworkAccessManager& HttpClient::managerWithRoom() {
    if (const auto found = std::ranges::find_if(m_managers, hasRoom); found != m_managers.end()) {
        return **found;
    }
    QNetworkAccessManager& manager = *m_managers.emplace_back(makeNetworkManager());
    // One jar for all, since a load balancer may tie the session to a cookie.
    manager.setCookieJar(m_cookies);
    m_cookies->setParent(this);
    return manager;
}

void HttpClient::addSecret(const QString& secret) {
    if (secret.size() >= minSecretLength && !m_secrets.contains(secret)) {
        m_secrets << secret;
    }
}

} // namespace toolsluice::mcp

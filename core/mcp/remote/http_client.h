#pragma once

#include "core/mcp/upstream/source.h"
#include "core/mcp/wire/message.h"

#include <QObject>

#include <functional>

class QNetworkAccessManager;
class QNetworkCookieJar;
class QNetworkReply;

namespace toolsluice::mcp {

struct HttpRequest {
    enum class Method { Get, Post, Delete };

    Method method = Method::Get;
    QUrl url;
    HttpHeaders headers;
    QByteArray body;
};

/// What all the requests to one server share: connections, credentials and back-pressure.
class HttpClient : public QObject {
    Q_OBJECT

public:
    HttpClient(UrlSource source, HttpHeaders fixedHeaders);
    ~HttpClient() override;

    const QUrl& url() const { return m_source.url; }
    /// Null if there is none, or if the source has its own Authorization header.
    TokenSource* tokens() const;

    /// `token` may be empty. For `onWritten`, see postOnce().
    QNetworkReply* send(const HttpRequest& request, const QByteArray& token,
                        const std::function<void()>& onWritten);

    /// Masks every credential that has been sent, in case the server repeats one.
    QString withoutSecrets(QString text) const;

    bool isReadingPaused() const { return m_isReadingPaused; }
    void setReadingPaused(bool isPaused);

signals:
    void readingResumed();

private:
    QNetworkAccessManager& managerWithRoom();
    void addSecret(const QString& secret);

    UrlSource m_source;
    HttpHeaders m_fixedHeaders;
    QStringList m_secrets;
    QNetworkCookieJar* m_cookies;
    std::vector<std::unique_ptr<QNetworkAccessManager>> m_managers;
    bool m_isReadingPaused = false;
};

} // namespace toolsluice::mcp

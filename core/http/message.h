#pragma once

#include <QByteArray>
#include <QList>
#include <QUrl>

#include <chrono>
#include <optional>
#include <utility>

namespace toolsluice::http {

enum class Status {
    Ok = 200,
    Accepted = 202,
    BadRequest = 400,
    Unauthorized = 401,
    Forbidden = 403,
    NotFound = 404,
    MethodNotAllowed = 405,
    NotAcceptable = 406,
    ContentTooLarge = 413,
    UnsupportedMediaType = 415,
    HeadersTooLarge = 431,
    Unavailable = 503,
};

/// Returns a line such as "HTTP/1.1 404 Not Found", with its line break.
QByteArray statusLine(Status status);

/// Why a request is not served. The reason goes to the diagnostics, so it quotes nothing of the request.
struct Refusal {
    Status status = Status::BadRequest;
    QString reason;
};

enum class Method { Get, Post, Delete, Other };

using Headers = QList<std::pair<QByteArray, QByteArray>>;

struct Request {
    Method method = Method::Other;
    /// Only the path and the query can be trusted. Read the host from the headers.
    QUrl url;
    Headers headers;
    QByteArray body;

    QString path() const { return url.path(QUrl::FullyEncoded); }
    /// Repeated headers are joined with ", ", so that two cannot be taken for one.
    std::optional<QByteArray> header(QByteArrayView name) const;
    bool acceptsEventStream() const;
};

/// QtHttpServer has no limits or timeouts of its own.
struct Limits {
    qsizetype headBytes = qsizetype{64} << 10;
    /// A larger body is read only if Handler::checkHead() accepts the request.
    qint64 uncheckedBodyBytes = qint64{64} << 10;
    qint64 bodyBytes = qint64{32} << 20;
    /// A client that has left more than this unread when another message is due is disconnected.
    qint64 unreadBytes = qint64{32} << 20;
    int connections = 512;
    /// How long a connection that is not waiting for a reply has to send a whole request.
    std::chrono::milliseconds connectionIdle = std::chrono::minutes(2);
    /// A reply that is not ready by then becomes an event stream, and a stream gets a comment this often.
    std::chrono::milliseconds keepAlive = std::chrono::seconds(10);
};

bool equalsIgnoringCase(QByteArrayView left, QByteArrayView right);

} // namespace toolsluice::http

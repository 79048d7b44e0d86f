#pragma once

#include <QByteArray>
#include <QList>
#include <QString>

#include <optional>
#include <utility>

namespace toolsluice::gateway::http {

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

/// "HTTP/1.1 404 Not Found" and its line break.
QByteArray statusLine(Status status);

/// Why a request goes no further.
struct Refusal {
    Status status = Status::BadRequest;
    QString reason;
};

enum class Method { Get, Post, Delete, Other };

using Headers = QList<std::pair<QByteArray, QByteArray>>;

struct Request {
    Method method = Method::Other;
    /// Still percent-encoded.
    QString path;
    Headers headers;
    QByteArray body;

    /// Repeated headers are joined with ", ", so that two never pass for one.
    std::optional<QByteArray> header(QByteArrayView name) const;
    bool acceptsEventStream() const;
};

bool equalsIgnoringCase(QByteArrayView left, QByteArrayView right);

} // namespace toolsluice::gateway::http

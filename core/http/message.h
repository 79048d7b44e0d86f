#pragma once

#include <QByteArray>
#include <QList>
#include <QLoggingCategory>
#include <QPointer>
#include <QUrl>

#include <chrono>
#include <functional>
#include <memory>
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

Q_DECLARE_LOGGING_CATEGORY(httpLog)

class Connection;

/// The response to one request: a single body, or an event stream. It may outlive its client, and then does
/// nothing. It writes to the socket itself, because Qt 6.4's responder crashes once its client has left.
class Reply {
public:
    explicit Reply(Connection* connection);

    /// False once the reply is complete or its client has left.
    bool isOpen() const { return !m_connection.isNull(); }
    bool canStream() const { return isOpen() && m_mayStream; }

    void addHeader(QByteArrayView name, QByteArrayView value);
    void setContentType(const char* type) { m_contentType = type; }
    void closeConnectionAfterwards();
    /// Lets the reply become an event stream, whose status is always 200. It does so if it is kept waiting.
    void allowStreaming() { m_mayStream = true; }
    /// `handler` runs from the event loop if the client leaves before the reply is complete.
    void onAbandoned(QObject* context, std::function<void()> handler);

    void startStream();
    /// Needs canStream(). `message` must be on one line.
    void sendEvent(const QByteArray& message);
    /// Sends `message`, which may be empty, as the body or as the last event.
    void finish(Status status, const QByteArray& message = {});
    /// Finishes with the refusal's status, and writes its reason to the diagnostics.
    void refuse(const Refusal& refusal, const QByteArray& message);

private:
    friend class Connection;

    void keepAlive();
    void abandon();
    QByteArray head(Status status, const QByteArray& contentHeaders) const;
    void sendChunk(const QByteArray& start, const QByteArray& content, QByteArrayView trailer = {});

    QPointer<Connection> m_connection;
    QByteArray m_headers;
    const char* m_contentType = "application/json";
    bool m_mayStream = false;
    bool m_isStreaming = false;
    QPointer<QObject> m_abandonContext;
    std::function<void()> m_onAbandoned;
};

using ReplyPtr = std::shared_ptr<Reply>;

/// What a server does with its requests. A `head` has a request's target and headers, and nothing else.
class Handler {
public:
    virtual ~Handler() = default;

    /// Decides whether a large body is worth reading.
    virtual std::optional<Refusal> checkHead(const Request& /*head*/) { return std::nullopt; }
    virtual void handle(const Request& request, const ReplyPtr& reply) = 0;
    /// Answers a request that will not reach handle(). The connection then closes, answered or not.
    virtual void refuse(const Refusal& refusal, const std::optional<Request>& head, Reply& reply) = 0;
};

} // namespace toolsluice::http

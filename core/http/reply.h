#pragma once

#include "core/http/message.h"

#include <QLoggingCategory>
#include <QPointer>

#include <functional>
#include <memory>

namespace toolsluice::http {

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

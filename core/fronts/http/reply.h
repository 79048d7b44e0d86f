#pragma once

#include "core/fronts/http/http_message.h"

#include <QPointer>

#include <functional>
#include <memory>

namespace toolsluice::gateway::http {

class Connection;

/// The response to one request: a single body, or an event stream. It may outlive its client, and then
/// does nothing.
class Reply {
public:
    explicit Reply(Connection* connection);

    /// False once it is complete, or its client has left.
    bool isOpen() const { return !m_connection.isNull(); }
    bool canStream() const { return isOpen() && m_mayStream; }

    void addHeader(QByteArrayView name, QByteArrayView value);
    /// From now on it may become an event stream, whose status is always 200. One that is kept waiting does.
    void allowStreaming() { m_mayStream = true; }
    /// `handler` runs from the event loop if the client leaves before the reply is complete.
    void onAbandoned(QObject* context, std::function<void()> handler);

    void startStream();
    /// Needs canStream(). `message` is JSON on one line.
    void sendEvent(const QByteArray& message);
    /// Sends `message`, which may be empty, as the body or the last event.
    void finish(Status status, const QByteArray& message = {});
    /// Finishes with the reason as a JSON-RPC error.
    void refuse(const Refusal& refusal);

private:
    friend class Connection;

    void keepAlive();
    void abandon();
    QByteArray head(Status status, const QByteArray& contentHeaders) const;
    void sendChunk(const QByteArray& start, const QByteArray& content, QByteArrayView trailer = {});

    QPointer<Connection> m_connection;
    QByteArray m_headers;
    bool m_mayStream = false;
    bool m_isStreaming = false;
    QPointer<QObject> m_abandonContext;
    std::function<void()> m_onAbandoned;
};

using ReplyPtr = std::shared_ptr<Reply>;

} // namespace toolsluice::gateway::http

#pragma once

#include "core/mcp/wire/message.h"

#include <QTimer>

#include <deque>
#include <functional>

namespace toolsluice::mcp {

/// Keeps messages in order although each travels in its own POST: the next leaves when the server has shown
/// that it has the last. A server may show nothing until a call is done, so that wait is bounded.
class SendQueue : public QObject {
    Q_OBJECT

public:
    /// Which messages may leave. Those that may are not held up by those that may not.
    enum class Sendable { All, AllButRequests, OnlyResponses };

    /// Names the POST that the queue is waiting on.
    using Ticket = quint64;

    /// `send` is never called from within a method of the queue.
    SendQueue(std::function<Sendable()> sendable, std::function<void(ClientMessage)> send);

    void push(ClientMessage message);
    /// False if no such request is waiting.
    bool withdraw(const RequestId& id);
    void clear();
    qint64 bytes() const { return m_bytes; }

    /// Nothing more leaves until the ticket is released.
    Ticket hold();
    void release(Ticket ticket);
    void releaseAfter(Ticket ticket, std::chrono::milliseconds timeout);
    /// Call it when more kinds of message may have become sendable.
    void advanceLater();

signals:
    void emptied();

private:
    struct Entry {
        quint64 position = 0;
        ClientMessage message;
    };

    void advance();
    std::optional<Entry> takeNext();

    std::function<Sendable()> m_sendable;
    std::function<void(ClientMessage)> m_send;
    std::deque<Entry> m_requests;
    std::deque<Entry> m_others;
    qint64 m_bytes = 0;
    quint64 m_pushed = 0;

    Ticket m_ticket = 0;
    bool m_isHeld = false;
    /// Requests up to this position have sat out one timeout, and now only wait for the last to be written.
    quint64 m_skipWaitUpTo = 0;
    bool m_skipsWait = false;
    QTimer m_timeout;
    QTimer m_advance;
};

} // namespace toolsluice::mcp

#include "core/fronts/http/connection.h"

#include "core/fronts/http/request_handler.h"

#include <QTimerEvent>

namespace toolsluice::gateway::http {
namespace {

// Closing with input unread resets the connection, and a client that is still uploading loses the status.
constexpr std::chrono::seconds lingerTime(1);
constexpr qsizetype largestCopiedContent = 16 << 10;

} // namespace

Connection::Connection(qintptr descriptor, const Limits& limits, RequestHandler& handler, QObject* parent)
    : QTcpSocket(parent), m_limits(limits), m_handler(handler), m_reader(limits) {
    QTcpSocket::setSocketDescriptor(descriptor);
    QTcpSocket::setSocketOption(LowDelayOption, 1);
    connect(this, &QIODevice::readyRead, this, &Connection::readInput);
    connect(this, &QAbstractSocket::disconnected, this, &Connection::abandonReply);
    connect(this, &QAbstractSocket::disconnected, this, &QObject::deleteLater);
    restartTimer(m_limits.connectionIdle);
}

Connection::~Connection() {
    // The base class emits this as it is destroyed, when our members are gone.
    disconnect(this, &QAbstractSocket::disconnected, nullptr, nullptr);
    abandonReply();
}

void Connection::refuse(const Refusal& refusal) {
    m_reader = RequestReader(m_limits);
    m_closesAfterReply = true;
    Reply(this).refuse(refusal);
}

void Connection::timerEvent(QTimerEvent* event) {
    if (event->timerId() != m_timer.timerId()) {
        QTcpSocket::timerEvent(event);
    } else if (const auto reply = m_reply) {
        reply->keepAlive();
    } else if (m_state == State::Closing && state() == ConnectedState) {
        restartTimer(m_limits.connectionIdle);
        disconnectFromHost();
    } else {
        abort();
        deleteLater();
    }
}

void Connection::readInput() {
    if (m_state != State::Reading) {
        discardInput();
        return;
    }
    const QByteArray input = readAll();
    m_hasPartialRequest = m_hasPartialRequest || !input.isEmpty();
    if (const auto refusal = inspect(input)) {
        refuse(*refusal);
    } else if (m_reader.isComplete()) {
        serveRequest();
    } else if (m_reader.takeContinueRequest()) {
        send("HTTP/1.1 100 Continue\r\n\r\n");
    }
}

void Connection::serveRequest() {
    // Both are our own, since the handler may end the reply at once.
    const RequestReader finished = std::exchange(m_reader, RequestReader(m_limits));
    const auto reply = std::make_shared<Reply>(this);
    m_reply = reply;
    m_state = State::Replying;
    m_closesAfterReply = finished.wantsClose();
    restartTimer(m_limits.keepAlive);
    m_handler.handle(*finished.request(), reply);
}

std::optional<Refusal> Connection::inspect(const QByteArray& input) {
    const bool wasScreened = m_reader.bodyBytes() > m_limits.unscreenedBodyBytes;
    if (auto refusal = m_reader.feed(input)) {
        if (const Request* head = m_reader.request()) {
            m_handler.noteRefusedBody(*head, *refusal);
        }
        return refusal;
    }
    if (wasScreened || m_reader.bodyBytes() <= m_limits.unscreenedBodyBytes) {
        return std::nullopt;
    }
    return m_handler.screen(*m_reader.request());
}

/// Pipelined requests are dropped. Closing after the reply tells the client that they were not served.
void Connection::discardInput() {
    const QByteArray discarded = readAll();
    m_closesAfterReply = m_closesAfterReply || !discarded.trimmed().isEmpty();
}

void Connection::abandonReply() {
    m_timer.stop();
    m_state = State::Closing;
    if (const auto reply = std::exchange(m_reply, nullptr)) {
        reply->abandon();
    }
}

void Connection::restartTimer(std::chrono::milliseconds interval) {
    m_timer.start(static_cast<int>(interval.count()), this);
}

void Connection::send(const QByteArray& start, const QByteArray& content, QByteArrayView end) {
    if (state() != ConnectedState) {
        return;
    }
    if (bytesToWrite() > m_limits.unreadBytes) {
        abort();
        return;
    }
    if (content.size() <= largestCopiedContent) {
        write(QByteArray(start).append(content).append(end));
    } else {
        write(start);
        write(content);
        write(end.data(), end.size());
    }
    flush();
}

void Connection::endReply() {
    m_reply.reset();
    if (state() != ConnectedState) {
        return;
    }
    m_state = m_closesAfterReply ? State::Closing : State::Reading;
    m_hasPartialRequest = false;
    restartTimer(m_closesAfterReply ? lingerTime : m_limits.connectionIdle);
}

} // namespace toolsluice::gateway::http

#include "core/http/connection.h"

#include <QLibraryInfo>
#include <QVersionNumber>

namespace toolsluice::http {
namespace {

/// Closing with input unread resets the connection, and a client that is still uploading loses the status.
constexpr std::chrono::seconds lingerTime(1);

} // namespace

Connection::Connection(qintptr descriptor, const Limits& limits, Handler& handler, QObject* parent)
    : QTcpSocket(parent), m_limits(limits), m_handler(handler), m_guard(limits) {
    QTcpSocket::setSocketDescriptor(descriptor);
    QTcpSocket::setSocketOption(LowDelayOption, 1);
    connect(&m_timer, &QTimer::timeout, this, &Connection::handleTimeout);
    // Slots run in the order in which they were connected, so these run before Qt's.
    connect(this, &QIODevice::readyRead, this, &Connection::guardInput);
    connect(this, &QAbstractSocket::disconnected, this, &Connection::abandonReply);
    m_timer.start(m_limits.connectionIdle);
}

void Connection::serve(const Request& request, QHttpServerResponder& responder) {
    // If Qt and the guard disagreed, what Qt parsed would not be what was checked.
    if (!m_guard.isComplete() || request.body.size() != m_guard.bodyBytes() ||
        bytesAvailable() != m_bytesAfterRequest) {
        refuse({Status::BadRequest, "It is not clear where the request ends."});
        return;
    }
    m_closesAfterReply = m_guard.wantsClose();
    m_guard = RequestGuard(m_limits);
    m_state = State::Replying;
    discardInput();
    m_timer.start(m_limits.keepAlive);
    // The handler gets a copy, because ending the reply resets the member.
    m_reply = std::make_shared<Reply>(this);
    m_handler.handle(request, ReplyPtr(m_reply));
    if (m_reply) {
        m_responder.emplace(std::move(responder));
    }
}

void Connection::refuse(const Refusal& refusal) {
    m_closesAfterReply = true;
    discardInput();
    Reply reply(this);
    m_handler.refuse(refusal, std::exchange(m_guard, RequestGuard(m_limits)).head(), reply);
    endReply();
}

void Connection::handleTimeout() {
    if (const auto reply = m_reply) {
        reply->keepAlive();
    } else if (m_state == State::Closing && state() == ConnectedState) {
        m_timer.start(m_limits.connectionIdle);
        disconnectFromHost();
    } else {
        qCDebug(httpLog, "Closed a connection that timed out.");
        abort();
    }
}

void Connection::guardInput() {
    // Qt reads in a transaction, which would keep a second copy of the request in the socket's buffer.
    if (isTransactionStarted()) {
        commitTransaction();
    }
    if (m_state != State::Reading) {
        discardInput();
        return;
    }
    const bool wasHeadChecked = isBodyLarge();
    const QByteArray input = peek(bytesAvailable());
    const auto rest = m_guard.scan(input);
    if (!rest) {
        refuse(rest.error());
        return;
    }
    m_bytesAfterRequest = rest->size();
    const auto head = !wasHeadChecked && isBodyLarge() ? m_guard.head() : std::nullopt;
    if (const auto refusal = head ? m_handler.checkHead(*head) : std::nullopt) {
        refuse(*refusal);
    } else if (m_guard.takeContinueRequest() && QLibraryInfo::version() < QVersionNumber(6, 5)) {
        // Later versions of Qt send this themselves.
        send("HTTP/1.1 100 Continue\r\n\r\n");
    }
}

bool Connection::isBodyLarge() const {
    return m_guard.bodyBytes() + m_guard.chunkFramingBytes() > m_limits.uncheckedBodyBytes;
}

/// Pipelined requests are dropped. Closing after the reply tells the client that they were not served.
void Connection::discardInput() {
    if (bytesAvailable() > 0 && !readAll().trimmed().isEmpty()) {
        m_closesAfterReply = true;
    }
}

void Connection::send(const QByteArray& start, const QByteArray& content, const QByteArray& end) {
    if (state() != ConnectedState) {
        return;
    }
    if (bytesToWrite() > m_limits.unreadBytes) {
        qCDebug(httpLog, "Closed a connection whose client stopped reading.");
        abort();
        return;
    }
    write(start);
    write(content);
    write(end);
    flush();
}

void Connection::endReply() {
    m_reply.reset();
    m_responder.reset();
    if (state() == ConnectedState) {
        m_state = m_closesAfterReply ? State::Closing : State::Reading;
        m_timer.start(m_closesAfterReply ? lingerTime : m_limits.connectionIdle);
    }
}

void Connection::abandonReply() {
    m_timer.stop();
    m_state = State::Closing;
    m_responder.reset();
    if (const auto reply = std::exchange(m_reply, nullptr)) {
        reply->abandon();
    }
}

} // namespace toolsluice::http

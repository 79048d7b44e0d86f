#pragma once

#include "core/http/qt_http_server.h"
#include "core/http/request_guard.h"

#include <QTcpSocket>
#include <QTimer>

namespace toolsluice::http {

/// A client's socket. It looks at new input before QtHttpServer does, and takes away whatever Qt must not
/// read. It serves one request at a time. Qt deletes it once it is closed.
class Connection : public QTcpSocket {
public:
    Connection(qintptr descriptor, const Limits& limits, Handler& handler, QObject* parent);

    /// Serves the request that Qt has just parsed from this socket.
    void serve(const Request& request, QHttpServerResponder& responder);
    /// Answers at once, and closes the connection.
    void refuse(const Refusal& refusal);
    /// Whether it may be closed to make room: it has no request whose token has been checked.
    bool isIdle() const {
        return m_state == State::Closing ? bytesToWrite() == 0 : m_state == State::Reading && !isBodyLarge();
    }

private:
    friend class Reply;
    enum class State { Reading, Replying, Closing };

    void handleTimeout();
    void guardInput();
    bool isBodyLarge() const;
    void discardInput();
    void send(const QByteArray& start, const QByteArray& content = {}, const QByteArray& end = {});
    void endReply();
    void abandonReply();

    Limits m_limits;
    Handler& m_handler;
    RequestGuard m_guard;
    /// How much of the input the guard expects Qt to leave unread.
    qsizetype m_bytesAfterRequest = 0;
    State m_state = State::Reading;
    bool m_closesAfterReply = false;
    ReplyPtr m_reply;
    /// Never written to. From Qt 6.5, keeping it tells Qt that the reply is still pending.
    std::optional<QHttpServerResponder> m_responder;
    QTimer m_timer;
};

} // namespace toolsluice::http

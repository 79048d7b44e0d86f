#pragma once

#include "core/fronts/http/request_reader.h"

#include <QBasicTimer>
#include <QTcpSocket>

#include <memory>

namespace toolsluice::gateway::http {

class Reply;
class RequestHandler;

/// A client's socket. It serves one request at a time, and deletes itself once it is closed.
class Connection : public QTcpSocket {
public:
    Connection(qintptr descriptor, const Limits& limits, RequestHandler& handler, QObject* parent);
    ~Connection() override;

    /// Answers at once, and closes.
    void refuse(const Refusal& refusal);
    bool isBetweenRequests() const { return m_state == State::Reading && !m_hasPartialRequest; }

private:
    friend class Reply;
    enum class State { Reading, Replying, Closing };

    void timerEvent(QTimerEvent* event) override;
    void readInput();
    void serveRequest();
    std::optional<Refusal> inspect(const QByteArray& input);
    void discardInput();
    void abandonReply();
    void restartTimer(std::chrono::milliseconds interval);

    void send(const QByteArray& start, const QByteArray& content = {}, QByteArrayView end = {});
    void endReply();

    Limits m_limits;
    RequestHandler& m_handler;
    RequestReader m_reader;
    State m_state = State::Reading;
    bool m_hasPartialRequest = false;
    bool m_closesAfterReply = false;
    std::shared_ptr<Reply> m_reply;
    QBasicTimer m_timer;
};

} // namespace toolsluice::gateway::http

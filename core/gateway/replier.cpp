#include "core/gateway/replier.h"

namespace toolsluice::gateway {

Replier::Replier(std::function<void(const Outgoing&)> send, std::function<void(Exchange)> abandon)
    : m_send(std::move(send)), m_abandon(std::move(abandon)) {}

void Replier::reply(const ReplyRoute& route, const QByteArray& bytes, std::optional<int> errorCode,
                    Outgoing::Kind kind) const {
    if (route.batch) {
        route.batch->replies << bytes;
        countIn(route);
    } else {
        m_send({.kind = kind, .bytes = bytes, .exchange = route.exchange, .errorCode = errorCode});
    }
}

void Replier::leaveUnanswered(const ReplyRoute& route) const {
    if (route.batch) {
        countIn(route);
    } else {
        m_abandon(route.exchange);
    }
}

void Replier::countIn(const ReplyRoute& route) const {
    if (--route.batch->missing > 0) {
        return;
    }
    if (route.batch->replies.isEmpty()) {
        m_abandon(route.exchange);
    } else {
        m_send({.kind = Outgoing::Kind::Reply,
                .bytes = '[' + route.batch->replies.join(',') + ']',
                .exchange = route.exchange});
    }
}

} // namespace toolsluice::gateway

#pragma once

#include "core/gateway/outgoing.h"

#include <QByteArrayList>

#include <functional>
#include <memory>

namespace toolsluice::gateway {

/// The replies to a batch, kept until the last is in.
struct Batch {
    qsizetype missing = 0;
    QByteArrayList replies;
};

/// Where the reply to one request goes.
struct ReplyRoute {
    Exchange exchange = 0;
    /// Null for a request that came alone.
    std::shared_ptr<Batch> batch;
};

/// Ends exchanges, regrouping the replies to a batch. Each route must be used exactly once.
class Replier {
public:
    Replier(std::function<void(const Outgoing&)> send, std::function<void(Exchange)> abandon);

    void reply(const ReplyRoute& route, const QByteArray& bytes, std::optional<int> errorCode = {},
               Outgoing::Kind kind = Outgoing::Kind::Reply) const;
    void leaveUnanswered(const ReplyRoute& route) const;

private:
    void countIn(const ReplyRoute& route) const;

    std::function<void(const Outgoing&)> m_send;
    std::function<void(Exchange)> m_abandon;
};

} // namespace toolsluice::gateway

#pragma once

#include "core/base/clock.h"
#include "core/engine/call.h"
#include "core/mcp/wire/message.h"

#include <deque>

namespace toolsluice::gateway {

/// Lets a call that the server answered with `input_required` be repeated without a second charge. Anyone can
/// make a call look like a retry, so only one that matches an unused, unexpired ticket is one.
class RetryTickets {
public:
    static constexpr int maxRounds = 20;
    static constexpr std::chrono::minutes lifetime{15};

    struct Round {
        /// 0 for a new call.
        int number = 0;
        engine::CallCredit credit;
    };

    /// `round` is that of `call`, once it was judged.
    void issue(const mcp::ToolCall& call, const QByteArray& response, Round round, Instant now);
    /// Uses up the ticket that `request` matches and returns its round.
    Round redeem(const mcp::ClientMessage& request, Instant now);

private:
    struct Ticket {
        QByteArray digest;
        Round round;
        Instant expiry;
    };

    std::deque<Ticket> m_tickets;
};

} // namespace toolsluice::gateway

#include "core/gateway/filters/retry_tickets.h"

#include "core/json/json.h"
#include "core/mcp/wire/json_text.h"

#include <algorithm>

namespace toolsluice::gateway {

namespace {

constexpr std::size_t maxTickets = 1024;

QByteArray digestOfRound(const mcp::ToolCall& call, const std::optional<QString>& requestState) {
    return digestOfJson(
        Json::array({call.name, *call.arguments, requestState ? Json(*requestState) : Json()}));
}

} // namespace

void RetryTickets::issue(const mcp::ToolCall& call, const QByteArray& response, Round round, Instant now) {
    if (round.number >= maxRounds) {
        return;
    }
    if (m_tickets.size() == maxTickets) {
        m_tickets.pop_front();
    }
    m_tickets.push_back({.digest = digestOfRound(call, mcp::stringAt(response, {"result", "requestState"})),
                         .round = {.number = round.number + 1, .credit = round.credit},
                         .expiry = now + lifetime});
}

RetryTickets::Round RetryTickets::redeem(const mcp::ClientMessage& request, Instant now) {
    std::erase_if(m_tickets, [&](const Ticket& ticket) { return ticket.expiry <= now; });
    if (m_tickets.empty()) {
        return {};
    }
    const auto state = stringMember(*request.params, "requestState");
    if (!state && findMember(*request.params, "inputResponses") == nullptr) {
        return {};
    }
    const auto ticket = std::ranges::find(m_tickets, digestOfRound(*request.call, state), &Ticket::digest);
    if (ticket == m_tickets.end()) {
        return {};
    }
    const Round round = ticket->round;
    m_tickets.erase(ticket);
    return round;
}

} // namespace toolsluice::gateway

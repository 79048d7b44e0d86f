#include "core/gateway/filters/held_calls.h"

namespace toolsluice::gateway {

namespace {

link::HoldEnd endFor(link::Answer answer) {
    switch (answer) {
    case link::Answer::AllowOnce:
        return link::HoldEnd::Allowed;
    case link::Answer::AllowForAWhile:
        return link::HoldEnd::AllowedForAWhile;
    case link::Answer::TooManyWaiting:
        return link::HoldEnd::TooManyWaiting;
    case link::Answer::Deny:
        break;
    }
    return link::HoldEnd::Denied;
}

} // namespace

HeldCalls::HeldCalls(Context& context) : m_context(context) {
    connect(&context.app(), &link::AppLink::answered, this,
            [this](qint64 logRowId, link::Answer answer) { end(logRowId, endFor(answer)); });
    // Queued, since a write can be what finds the app gone. The calls held by then are those that it had.
    connect(&context.app(), &link::AppLink::appLost, this, [this] {
        for (const qint64 logRowId : m_requests.keys()) {
            QTimer::singleShot(0, this, [this, logRowId] { end(logRowId, link::HoldEnd::AppQuit); });
        }
    });
}

std::optional<link::HoldEnd> HeldCalls::hold(const mcp::RequestId& id, const link::HeldCall& call) {
    if (call.tool.size() + call.arguments.size() > link::maxHeldCallBytes) {
        return link::HoldEnd::TooLarge;
    }
    if (m_requests.size() >= capacity || m_requests.contains(call.logRowId)) {
        return link::HoldEnd::TooManyWaiting;
    }
    if (!m_context.app().ask(call)) {
        return link::HoldEnd::NoApp;
    }
    m_requests.insert(call.logRowId, id);
    m_context.callLater(call.deadline - m_context.now(), this,
                        [this, logRowId = call.logRowId] { end(logRowId, link::HoldEnd::Expired); });
    return std::nullopt;
}

void HeldCalls::withdraw(qint64 logRowId) {
    if (m_requests.remove(logRowId)) {
        m_context.app().stopAsking(logRowId);
    }
}

void HeldCalls::end(qint64 logRowId, link::HoldEnd how) {
    if (m_requests.contains(logRowId)) {
        const mcp::RequestId id = m_requests.value(logRowId);
        withdraw(logRowId);
        emit ended(id, how);
    }
}

} // namespace toolsluice::gateway

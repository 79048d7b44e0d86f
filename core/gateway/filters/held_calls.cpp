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

HeldCalls::HeldCalls(Context& context, Listener listener)
    : m_context(context), m_listener(std::move(listener)) {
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
        m_listener(id, how);
    }
}

QString messageFor(link::HoldEnd end) {
    const QString start = "This call needs a person's approval";
    switch (end) {
    case link::HoldEnd::Denied:
        return "The user denied this call. Do not retry it, or seek the same result another way. Ask the "
               "user "
               "how to go on.";
    case link::HoldEnd::Expired:
        return start + ", and nobody answered in time. It was not run. Ask the user to allow one retry under "
                       "Activity in Toolsluice, or to watch for the prompt; then repeat it unchanged.";
    case link::HoldEnd::NoApp:
        return start +
               ", and the Toolsluice app is not running. It was not run. Ask the user to open the app, "
               "then repeat the call.";
    case link::HoldEnd::AppQuit:
        return start +
               ", and the Toolsluice app quit before anyone answered. It was not run. Ask the user to "
               "open the app, then repeat the call.";
    case link::HoldEnd::TooManyWaiting:
        return start + ", and too many calls are waiting already. It was not run. Repeat it once those have "
                       "been answered.";
    case link::HoldEnd::TooLarge:
        return start +
               ", and its arguments are over 1 MiB, too much to review. It was not run. Send less at a "
               "time, or ask the user to allow the tool in Toolsluice.";
    case link::HoldEnd::Withdrawn:
        return start + ", and was withdrawn before anyone answered. It was not run.";
    case link::HoldEnd::Allowed:
    case link::HoldEnd::AllowedForAWhile:
        break;
    }
    return {};
}

} // namespace toolsluice::gateway

#include "core/gateway/held_calls.h"

namespace toolsluice::gateway {

namespace {

HoldEnd endFor(Answer answer) {
    switch (answer) {
    case Answer::AllowOnce:
        return HoldEnd::Allowed;
    case Answer::AllowForAWhile:
        return HoldEnd::AllowedForAWhile;
    case Answer::TooManyWaiting:
        return HoldEnd::TooManyWaiting;
    case Answer::Deny:
        break;
    }
    return HoldEnd::Denied;
}

} // namespace

HeldCalls::HeldCalls(Context& context, Listener listener)
    : m_context(context), m_listener(std::move(listener)) {
    connect(&context.app(), &AppLink::answered, this,
            [this](qint64 logRowId, Answer answer) { end(logRowId, endFor(answer)); });
    // Queued, since a write can be what finds the app gone. The calls held by then are those that it had.
    connect(&context.app(), &AppLink::appLost, this, [this] {
        for (const qint64 logRowId : m_requests.keys()) {
            QTimer::singleShot(0, this, [this, logRowId] { end(logRowId, HoldEnd::AppQuit); });
        }
    });
}

std::optional<HoldEnd> HeldCalls::hold(const mcp::RequestId& id, const HeldCall& call) {
    if (call.tool.size() + call.arguments.size() > maxHeldCallBytes) {
        return HoldEnd::TooLarge;
    }
    if (m_requests.size() >= capacity || m_requests.contains(call.logRowId)) {
        return HoldEnd::TooManyWaiting;
    }
    if (!m_context.app().ask(call)) {
        return HoldEnd::NoApp;
    }
    m_requests.insert(call.logRowId, id);
    m_context.callLater(call.deadline - m_context.now(), this,
                        [this, logRowId = call.logRowId] { end(logRowId, HoldEnd::Expired); });
    return std::nullopt;
}

void HeldCalls::withdraw(qint64 logRowId) {
    if (m_requests.remove(logRowId)) {
        m_context.app().stopAsking(logRowId);
    }
}

void HeldCalls::end(qint64 logRowId, HoldEnd how) {
    if (m_requests.contains(logRowId)) {
        const mcp::RequestId id = m_requests.value(logRowId);
        withdraw(logRowId);
        m_listener(id, how);
    }
}

QString messageFor(HoldEnd end) {
    const QString start = "This call needs a person's approval";
    switch (end) {
    case HoldEnd::Denied:
        return "The user denied this call. Do not retry it, or seek the same result another way. Ask the "
               "user "
               "how to go on.";
    case HoldEnd::Expired:
        return start + ", and nobody answered in time. It was not run. Ask the user to allow one retry under "
                       "Activity in Toolsluice, or to watch for the prompt; then repeat it unchanged.";
    case HoldEnd::NoApp:
        return start +
               ", and the Toolsluice app is not running. It was not run. Ask the user to open the app, "
               "then repeat the call.";
    case HoldEnd::AppQuit:
        return start +
               ", and the Toolsluice app quit before anyone answered. It was not run. Ask the user to "
               "open the app, then repeat the call.";
    case HoldEnd::TooManyWaiting:
        return start + ", and too many calls are waiting already. It was not run. Repeat it once those have "
                       "been answered.";
    case HoldEnd::TooLarge:
        return start +
               ", and its arguments are over 1 MiB, too much to review. It was not run. Send less at a "
               "time, or ask the user to allow the tool in Toolsluice.";
    case HoldEnd::Withdrawn:
        return start + ", and was withdrawn before anyone answered. It was not run.";
    case HoldEnd::Allowed:
    case HoldEnd::AllowedForAWhile:
        break;
    }
    return {};
}

} // namespace toolsluice::gateway

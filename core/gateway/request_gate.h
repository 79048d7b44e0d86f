#pragma once

#include "core/gateway/enforcer.h"
#include "core/gateway/filters/held_calls.h"
#include "core/gateway/filters/retry_tickets.h"
#include "core/gateway/open_requests.h"

namespace toolsluice::gateway {

/// What the gateway answers in the server's place.
struct OwnReply {
    QByteArray bytes;
    std::optional<int> errorCode;
};

/// Applies the policy to each kind of request, and later logs how those that it let through ended.
class RequestGate {
public:
    RequestGate(Enforcer& enforcer, Context& context, HeldCalls::Listener onHoldEnd);

    /// Empty if `request` may go to the server, as it then stands, or if it now awaits approval. Once that
    /// wait is over, set its `holdEnd` and check it again.
    std::optional<OwnReply> check(OpenRequest& request);

    /// Before the client sees `response`, since it may act on it at once.
    void prepareRetry(const OpenRequest& request, const mcp::ServerMessage& response);
    void logResponse(const OpenRequest& request, const mcp::ServerMessage& response);
    void logUnanswered(const OpenRequest& request, store::Outcome outcome);
    /// Notes the end of a task, if `notification` tells of one.
    void logTaskNews(const mcp::ServerMessage& notification);
    /// The server has ended, and its tasks with it.
    void failTasks();

private:
    std::optional<OwnReply> checkCall(OpenRequest& request);
    void endHold(OpenRequest& request, link::HoldEnd end);
    std::optional<OwnReply> checkFetch(OpenRequest& request, Enforcer::Content content);
    std::optional<OwnReply> checkCompletion(const mcp::ClientMessage& request);
    void dropResourceSubscriptions(mcp::ClientMessage& listen);
    void endTask(const QString& taskId, std::optional<store::Outcome> outcome);

    Enforcer& m_enforcer;
    Clock m_clock;
    HeldCalls m_held;
    RetryTickets m_tickets;
    /// By task id, the calls whose answer was a task that has not ended.
    QHash<QString, Judgement> m_tasks;
};

} // namespace toolsluice::gateway

#include "core/gateway/request_gate.h"

#include "core/gateway/list_replies.h"
#include "core/mcp/wire/json_text.h"
#include "core/mcp/wire/replies.h"

namespace toolsluice::gateway {

namespace {

constexpr qsizetype maxTrackedTasks = 10'000;
constexpr int blockedCode = static_cast<int>(mcp::ErrorCode::Blocked);

store::Outcome outcomeOfResponse(const mcp::ServerMessage& response) {
    if (response.errorCode) {
        return store::Outcome::Failed;
    }
    if (response.resultType == u"input_required") {
        return store::Outcome::InputRequired;
    }
    return response.isToolError ? store::Outcome::ToolError : store::Outcome::Succeeded;
}

/// From the task at `message[member]`; empty while it runs.
std::optional<store::Outcome> outcomeOfTask(const QByteArray& message, std::string_view member) {
    const auto status = mcp::stringAt(message, {member, "status"});
    if (status == "completed") {
        const auto isError = mcp::valueAt(message, {member, "result", "isError"});
        return isError == QByteArrayView("true") ? store::Outcome::ToolError : store::Outcome::Succeeded;
    }
    if (status == "failed") {
        return store::Outcome::Failed;
    }
    return status == "cancelled" ? std::optional(store::Outcome::Cancelled) : std::nullopt;
}

std::optional<QString> taskStartedBy(const mcp::ClientMessage& request, const mcp::ServerMessage& response) {
    if (response.resultType == u"task") {
        return mcp::stringAt(response.bytes, {"result", "taskId"});
    }
    return request.call && request.call->wantsTask
               ? mcp::stringAt(response.bytes, {"result", "task", "taskId"})
               : std::nullopt;
}

std::optional<OwnReply> emptyListUnless(bool isAllowed, const mcp::ClientMessage& request,
                                        std::string_view key) {
    if (isAllowed) {
        return std::nullopt;
    }
    return OwnReply{.bytes = emptyListReply(request, key)};
}

} // namespace

RequestGate::RequestGate(Enforcer& enforcer, Context& context, HeldCalls::Listener onHoldEnd)
    : m_enforcer(enforcer), m_clock(context.clock()), m_held(context, std::move(onHoldEnd)) {}

std::optional<OwnReply> RequestGate::check(OpenRequest& request) {
    switch (request.purpose) {
    case Purpose::ToolCall:
        return checkCall(request);
    case Purpose::ResourceAccess:
        return checkFetch(request, Enforcer::Content::Resources);
    case Purpose::PromptFetch:
        return checkFetch(request, Enforcer::Content::Prompts);
    case Purpose::ResourceList:
        return emptyListUnless(m_enforcer.currentPolicy().allowsResources(), request.message, "resources");
    case Purpose::TemplateList:
        return emptyListUnless(m_enforcer.currentPolicy().allowsResources(), request.message,
                               "resourceTemplates");
    case Purpose::PromptList:
        return emptyListUnless(m_enforcer.currentPolicy().allowsPrompts(), request.message, "prompts");
    case Purpose::Completion:
        return checkCompletion(request.message);
    case Purpose::Listen:
        dropResourceSubscriptions(request.message);
        return std::nullopt;
    default:
        return std::nullopt;
    }
}

void RequestGate::prepareRetry(const OpenRequest& request, const mcp::ServerMessage& response) {
    if (request.message.call && request.judgement && response.resultType == u"input_required") {
        m_tickets.issue(*request.message.call, response.bytes,
                        {.number = request.round, .credit = request.judgement->credit}, m_clock());
    }
}

void RequestGate::logResponse(const OpenRequest& request, const mcp::ServerMessage& response) {
    if (request.purpose == Purpose::TaskResult) {
        endTask(request.message.target.value_or(QString()), outcomeOfResponse(response));
    } else if (request.purpose == Purpose::TaskStatus) {
        endTask(request.message.target.value_or(QString()), outcomeOfTask(response.bytes, "result"));
    }
    if (!request.judgement) {
        return;
    }
    if (const auto taskId = taskStartedBy(request.message, response)) {
        m_enforcer.logOutcome(*request.judgement, store::Outcome::TaskStarted);
        if (m_tasks.size() < maxTrackedTasks) {
            m_tasks.insert(*taskId, *request.judgement);
        }
    } else {
        m_enforcer.logOutcome(*request.judgement,
                              response.meansNotRun ? store::Outcome::NotSent : outcomeOfResponse(response));
    }
}

void RequestGate::logUnanswered(const OpenRequest& request, store::Outcome outcome) {
    if (request.awaitsApproval()) {
        OpenRequest withdrawn = request;
        endHold(withdrawn, link::HoldEnd::Withdrawn);
    } else if (request.judgement) {
        m_enforcer.logOutcome(*request.judgement, outcome);
    }
}

void RequestGate::logTaskNews(const mcp::ServerMessage& notification) {
    if (!m_tasks.isEmpty() && notification.method.startsWith(u"notifications/tasks")) {
        endTask(mcp::stringAt(notification.bytes, {"params", "taskId"}).value_or(QString()),
                outcomeOfTask(notification.bytes, "params"));
    }
}

void RequestGate::failTasks() {
    for (const Judgement& call : std::exchange(m_tasks, {})) {
        m_enforcer.logOutcome(call, store::Outcome::Failed);
    }
}

std::optional<OwnReply> RequestGate::checkCall(OpenRequest& request) {
    const mcp::ToolCall& call = request.message.call.value();
    if (!request.awaitsApproval()) {
        const RetryTickets::Round round = m_tickets.redeem(request.message, m_clock());
        request.round = round.number;
        request.judgement = m_enforcer.judgeCall(call, round.credit);
    }
    if (request.awaitsApproval() && !request.holdEnd) {
        request.holdEnd = m_held.hold(request.message.id, request.judgement->hold->prompt);
    }
    if (request.holdEnd) {
        endHold(request, *request.holdEnd);
    }
    if (request.judgement->isAllowed() || request.awaitsApproval()) {
        return std::nullopt;
    }
    const policy::Decision& decision = request.judgement->decision;
    return OwnReply{.bytes = mcp::denialReply(request.message, decision.message, decision.rule),
                    .errorCode = call.wantsTask ? std::optional(blockedCode) : std::nullopt};
}

void RequestGate::endHold(OpenRequest& request, link::HoldEnd end) {
    const std::shared_ptr<const Hold> hold = request.judgement->hold;
    m_held.withdraw(hold->prompt.logRowId);
    request.judgement = m_enforcer.endHold(request.message.call.value(), *hold, end);
}

std::optional<OwnReply> RequestGate::checkFetch(OpenRequest& request, Enforcer::Content content) {
    request.judgement = m_enforcer.judgeFetch(request.message, content);
    if (request.judgement->isAllowed()) {
        return std::nullopt;
    }
    const policy::Decision& decision = request.judgement->decision;
    return OwnReply{.bytes = mcp::denialReply(request.message, decision.message, decision.rule),
                    .errorCode = blockedCode};
}

/// Completions would list the resources, or the prompts' arguments, that the policy withholds.
std::optional<OwnReply> RequestGate::checkCompletion(const mcp::ClientMessage& request) {
    const policy::CompiledPolicy policy = m_enforcer.currentPolicy();
    const auto type = mcp::stringAt(request.bytes, {"params", "ref", "type"});
    if ((policy.allowsPrompts() || type == "ref/resource") &&
        (policy.allowsResources() || type == "ref/prompt")) {
        return std::nullopt;
    }
    return OwnReply{
        .bytes = mcp::resultReply(request.id, R"({"resultType":"complete","completion":{"values":[]}})")};
}

/// The rest of the subscription goes on, and its acknowledgement tells the client what was granted.
void RequestGate::dropResourceSubscriptions(mcp::ClientMessage& listen) {
    const mcp::JsonPath path{"params", "notifications", "resourceSubscriptions"};
    if (mcp::valueAt(listen.bytes, path) && !m_enforcer.currentPolicy().allowsResources()) {
        listen.bytes = mcp::withValueAt(listen.bytes, path, "[]");
    }
}

void RequestGate::endTask(const QString& taskId, std::optional<store::Outcome> outcome) {
    if (outcome && m_tasks.contains(taskId)) {
        m_enforcer.logOutcome(m_tasks.take(taskId), *outcome);
    }
}

} // namespace toolsluice::gateway

#include "core/gateway/filters/judge_filter.h"

#include "core/json/json.h"
#include "core/mcp/wire/json_text.h"
#include "core/mcp/wire/replies.h"

namespace toolsluice::gateway {

namespace {

constexpr qsizetype maxTrackedTasks = 10'000;

engine::Call fetchIn(const mcp::ClientMessage& request, Purpose purpose) {
    Json params = request.params->is_object() ? *request.params : Json::object();
    // A later round carries what the user typed for the server, and the server's own state.
    for (const char* key : {"_meta", "inputResponses", "requestState"}) {
        params.erase(key);
    }
    return {.kind = purpose == Purpose::PromptFetch ? engine::CallKind::Prompt : engine::CallKind::Resource,
            .method = request.method,
            .arguments = SharedJson(params),
            .argumentsText = compactJson(params)};
}

QString nameIn(const engine::Call& call) {
    return call.tool.isEmpty() ? call.method : call.tool;
}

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

} // namespace

JudgeFilter::JudgeFilter(SessionState& state) : Filter(state), m_held(state.context) {
    connect(&m_held, &HeldCalls::ended, this, &JudgeFilter::answer);
}

Result<Step> JudgeFilter::onRequest(OpenRequest& request) {
    const mcp::ClientMessage& message = request.message;
    if (request.purpose != Purpose::ToolCall && request.purpose != Purpose::ResourceAccess &&
        request.purpose != Purpose::PromptFetch) {
        return Step();
    }
    if (request.state != RequestState::AwaitingApproval) {
        judge(request);
    }
    const engine::Judgement& judgement = request.judgement.value();
    if (judgement.hold) {
        request.state = RequestState::AwaitingApproval;
        return Step{.kind = Step::Kind::Pause};
    }
    if (judgement.isAllowed()) {
        return Step();
    }
    const bool isError = !message.call || message.call->wantsTask;
    return Step{.kind = Step::Kind::Reply,
                .reply = mcp::denialReply(message, judgement.decision.message, judgement.decision.rule),
                .errorCode =
                    isError ? std::optional(static_cast<int>(mcp::ErrorCode::Blocked)) : std::nullopt};
}

ResponseStep JudgeFilter::onResponse(OpenRequest& request, mcp::ServerMessage& response) {
    if (request.purpose == Purpose::TaskResult) {
        reviewTask(request.message.target.value_or(QString()), outcomeOfResponse(response), response);
    } else if (request.purpose == Purpose::TaskStatus) {
        reviewTask(request.message.target.value_or(QString()), outcomeOfTask(response.bytes, "result"),
                   response);
    }
    if (!request.judgement) {
        return ResponseStep::Continue;
    }
    if (request.message.call && response.resultType == u"input_required") {
        m_tickets.issue(*request.message.call, response.bytes,
                        {.number = request.round, .credit = request.judgement->credit},
                        state().context.now());
    }
    store::Outcome outcome = response.meansNotRun ? store::Outcome::NotSent : outcomeOfResponse(response);
    if (const auto taskId = taskStartedBy(request.message, response)) {
        outcome = store::Outcome::TaskStarted;
        if (m_tasks.size() < maxTrackedTasks) {
            m_tasks.insert(*taskId, *request.judgement);
        }
    }
    response.bytes = review(*request.judgement, outcome, response.bytes);
    return ResponseStep::Continue;
}

void JudgeFilter::onNotification(mcp::ServerMessage& notification) {
    if (notification.method.startsWith(u"notifications/tasks")) {
        reviewTask(mcp::stringAt(notification.bytes, {"params", "taskId"}).value_or(QString()),
                   outcomeOfTask(notification.bytes, "params"), notification);
    }
}

void JudgeFilter::abandon(OpenRequest& request, store::Outcome outcome) {
    if (request.judgement.value().hold) {
        endHold(request, link::HoldEnd::Withdrawn);
    } else {
        review(*request.judgement, outcome);
    }
}

void JudgeFilter::withdrawHolds() {
    const auto isHeld = [](const OpenRequest& each) { return each.state == RequestState::AwaitingApproval; };
    for (const mcp::RequestId& id : state().open.idsWhere(isHeld)) {
        answer(id, link::HoldEnd::Withdrawn);
    }
}

void JudgeFilter::failTasks() {
    for (const engine::Judgement& call : std::exchange(m_tasks, {})) {
        review(call, store::Outcome::Failed);
    }
}

void JudgeFilter::judge(OpenRequest& request) {
    engine::CallCredit credit;
    if (request.purpose == Purpose::ToolCall) {
        const RetryTickets::Round round = m_tickets.redeem(request.message, state().context.now());
        request.round = round.number;
        credit = round.credit;
    }
    const engine::Call call = callIn(request, credit);
    request.judgement = state().engine.judge(call);
    state().context.publish(state().identity, nameIn(call), *request.judgement);
    if (const auto hold = request.judgement->hold) {
        if (const auto obstacle = m_held.hold(request.message.id, hold->prompt)) {
            endHold(request, *obstacle);
        }
    }
}

engine::Call JudgeFilter::callIn(const OpenRequest& request, engine::CallCredit credit) const {
    if (request.purpose != Purpose::ToolCall) {
        return fetchIn(request.message, request.purpose);
    }
    const mcp::ToolCall& call = request.message.call.value();
    return {.tool = call.name,
            .arguments = call.arguments,
            .argumentsText = call.argumentsJson,
            .listed = state().tools.listed(call.name),
            .credit = credit};
}

void JudgeFilter::endHold(OpenRequest& request, link::HoldEnd end) {
    engine::Judgement& judgement = request.judgement.value();
    m_held.withdraw(judgement.logRowId);
    const engine::Call call = callIn(request, judgement.credit);
    judgement = state().engine.endHold(call, judgement, end);
    state().context.publish(state().identity, nameIn(call), judgement);
}

void JudgeFilter::answer(const mcp::RequestId& id, link::HoldEnd end) {
    if (OpenRequest* request = state().open.find(id)) {
        endHold(*request, state().takesRequests ? end : link::HoldEnd::Withdrawn);
        emit resumed(id, RequestState::AwaitingApproval);
    }
}

QByteArray JudgeFilter::review(const engine::Judgement& judgement, std::optional<store::Outcome> outcome,
                               QByteArray content) {
    const engine::Review reviewed = state().engine.review(judgement, {std::move(content), outcome});
    state().context.publish(reviewed);
    return reviewed.content;
}

void JudgeFilter::reviewTask(const QString& taskId, std::optional<store::Outcome> outcome,
                             mcp::ServerMessage& message) {
    // Content can come before a task ends and after, and the engine sees that too.
    const bool endsCall = outcome && m_tasks.contains(taskId);
    message.bytes = endsCall ? review(m_tasks.take(taskId), outcome, message.bytes)
                             : review(m_tasks.value(taskId), std::nullopt, message.bytes);
}

} // namespace toolsluice::gateway

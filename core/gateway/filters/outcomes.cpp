#include "core/gateway/filters/outcomes.h"

#include "core/json/json.h"
#include "core/mcp/wire/json_text.h"

namespace toolsluice::gateway {

store::Outcome outcomeOfResponse(const mcp::ServerMessage& response) {
    if (response.errorCode) {
        return store::Outcome::Failed;
    }
    if (response.resultType == u"input_required") {
        return store::Outcome::InputRequired;
    }
    return response.isToolError ? store::Outcome::ToolError : store::Outcome::Succeeded;
}

QString errorInResponse(const mcp::ServerMessage& response) {
    if (response.errorCode) {
        return mcp::stringAt(response.bytes, {"error", "message"}).value_or(QString());
    }
    // A larger result is no error message, and is not worth parsing.
    constexpr qsizetype maxErrorBytes = 1 << 16;
    const auto content =
        response.isToolError ? mcp::valueAt(response.bytes, {"result", "content"}) : std::nullopt;
    const Json parts =
        content && content->size() <= maxErrorBytes ? parseJson(*content).value_or(Json()) : Json();
    return parts.is_array() && !parts.empty() ? stringMember(parts.front(), "text").value_or(QString())
                                              : QString();
}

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

} // namespace toolsluice::gateway

#include "core/mcp/wire/replies.h"

#include "core/mcp/wire/json_text.h"

namespace toolsluice::mcp {

namespace {

/// `,"key":value`, or nothing if there is no value.
QByteArray optionalMember(QByteArrayView key, QByteArrayView value) {
    return value.isEmpty() ? QByteArray() : QByteArray(",\"").append(key).append("\":").append(value);
}

QByteArray messageWith(const QByteArray& members) {
    return R"({"jsonrpc":"2.0")" + members + '}';
}

} // namespace

QByteArray requestMessage(const RequestId& id, const QString& method, QByteArrayView params) {
    return messageWith(optionalMember("id", id.json()) + optionalMember("method", quotedJson(method)) +
                       optionalMember("params", params));
}

QByteArray notificationMessage(const QString& method, QByteArrayView params) {
    return messageWith(optionalMember("method", quotedJson(method)) + optionalMember("params", params));
}

QByteArray resultReply(const RequestId& id, QByteArrayView result) {
    return messageWith(optionalMember("id", id.json()) + optionalMember("result", result));
}

QByteArray errorReply(const RequestId& id, ErrorCode code, const QString& message, QByteArrayView data) {
    const QByteArray error = R"({"code":)" + QByteArray::number(static_cast<int>(code)) +
                             optionalMember("message", quotedJson(message)) + optionalMember("data", data) +
                             '}';
    return messageWith(optionalMember("id", id.json()) + optionalMember("error", error));
}

Refusal refusalOf(const ClientMessage& message, const QString& reason, ErrorCode code) {
    return {.code = code,
            .message = reason,
            .id = message.id,
            .method = message.method,
            .tool = message.call ? message.call->name : QString()};
}

QByteArray refusalReply(const Refusal& refusal) {
    return errorReply(refusal.id, refusal.code, refusal.message);
}

QString denialText(const QString& reason) {
    const QString prefix = "Blocked by policy: ";
    return reason.startsWith(prefix) ? reason : prefix + reason;
}

QByteArray denialReply(const ClientMessage& request, const QString& reason, const QString& rule) {
    const QString text = denialText(reason);
    const QByteArray details =
        rule.isEmpty() ? QByteArray() : withValueAt("{}", {"toolsluice/denial", "rule"}, quotedJson(rule));
    if (!request.call || (request.call->wantsTask && request.era == Era::Legacy)) {
        return errorReply(request.id, ErrorCode::Blocked, text, details);
    }
    return resultReply(request.id,
                       R"({"resultType":"complete","isError":true,"content":[{"type":"text","text":)" +
                           quotedJson(text) + "}]" + optionalMember("_meta", details) + '}');
}

} // namespace toolsluice::mcp

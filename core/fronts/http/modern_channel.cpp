#include "core/fronts/http/modern_channel.h"

#include "core/json/json.h"
#include "core/mcp/wire/json_text.h"
#include "core/mcp/wire/replies.h"
#include "core/store/tools/tool_snapshots.h"

#include <QTimer>

#include <algorithm>

namespace toolsluice::gateway::streamable {
namespace {

constexpr std::string_view logLevelKey = "io.modelcontextprotocol/logLevel";

Status modernStatusOf(std::optional<int> errorCode) {
    if (errorCode == static_cast<int>(mcp::ErrorCode::MethodNotFound)) {
        return Status::NotFound;
    }
    return errorCode && mcp::isModernError(*errorCode) ? Status::BadRequest : Status::Ok;
}

QByteArray withClientsValue(const QByteArray& message, mcp::JsonPath path, const mcp::RequestId& value) {
    return mcp::valueAt(message, path) ? mcp::withValueAt(message, path, value.json()) : message;
}

} // namespace

ModernChannel::ModernChannel(Context& context, const Caller& caller, const mcp::ServerSource& source,
                             std::chrono::milliseconds probeTimeout, QObject* parent)
    : Channel(context,
              {.server = caller.server,
               .grant = caller.grant,
               .source = source,
               .front = link::Front::Http,
               .hasOwnLimits = false},
              parent),
      m_probeTimeout(probeTimeout) {
    // A client may call a tool that it listed before this channel began.
    if (const auto snapshot =
            store::loadToolSnapshot(context.database(), caller.server).value_or(std::nullopt)) {
        m_paramHeaders.learn(snapshot->tools);
    }
}

void ModernChannel::post(const Request& request, mcp::ClientMessage message, const ReplyPtr& reply) {
    if (const auto refusal = m_paramHeaders.check(request, message)) {
        logAndRefuse(context(), caller(), *reply, Status::BadRequest, *refusal);
        return;
    }
    if (const auto error = refuseVersion(message)) {
        reply->refuse({Status::BadRequest, "The server does not support the protocol version."}, *error);
        return;
    }
    message.paramHeaders = paramHeadersOf(request);
    const bool mayStream = request.acceptsEventStream();
    whenServerIsReady(reply, [this, message = std::move(message), reply, mayStream]() mutable {
        if (message.kind == mcp::MessageKind::Request) {
            sendRequest(std::move(message), reply, mayStream);
            return;
        }
        // The id in a cancellation could be any client's. A client cancels by closing its response.
        if (message.method != QLatin1String("notifications/cancelled")) {
            session().receive(message);
        }
        reply->finish(Status::Accepted);
    });
}

/// A stdio server may check only the first request's version, and here that can be another client's.
std::optional<QByteArray> ModernChannel::refuseVersion(const mcp::ClientMessage& message) {
    const Json& supported = *m_supportedVersions;
    if (message.kind != mcp::MessageKind::Request || !supported.is_array() ||
        std::find(supported.begin(), supported.end(), Json(message.protocolVersion)) != supported.end()) {
        return std::nullopt;
    }
    const mcp::Refusal refusal = refusalOf(message, "The server does not support this protocol version.",
                                           mcp::ErrorCode::UnsupportedVersion);
    logRefusal(context(), caller().server, caller().grant, refusal);
    return mcp::errorReply(refusal.id, refusal.code, refusal.message,
                           compactJson({{"supported", supported}, {"requested", message.protocolVersion}}));
}

void ModernChannel::sendRequest(mcp::ClientMessage message, const ReplyPtr& reply, bool mayStream) {
    const Exchange exchange = newExchange();
    const Json* meta = findMember(*message.params, "_meta");
    const bool isProbe = !m_isServerModern && message.method == QLatin1String("server/discover");
    m_calls[exchange] = {.reply = reply,
                         .method = message.method,
                         .id = message.id,
                         .progressToken = message.progressToken,
                         .wantsLogs = meta && findMember(*meta, logLevelKey),
                         .isProbe = isProbe};
    reply->onAbandoned(this, [this, exchange] {
        if (takeCall(exchange)) {
            session().cancel(exchange);
        }
    });
    if (isProbe) {
        QTimer::singleShot(m_probeTimeout, this, [this, exchange] {
            if (const auto probe = takeCall(exchange)) {
                session().cancel(exchange);
                answerForLegacyServer(*probe->reply);
            }
        });
    } else if (mayStream) {
        reply->allowStreaming();
    }

    message.id = mcp::RequestId(static_cast<qint64>(exchange));
    message.bytes = mcp::withId(message.bytes, message.id);
    if (message.progressToken) {
        message.progressToken = message.id;
        message.bytes =
            mcp::withValueAt(message.bytes, {"params", "_meta", "progressToken"}, message.id.json());
    }
    session().receive(message, exchange);
}

void ModernChannel::deliver(const Outgoing& message) {
    switch (message.kind) {
    case Outgoing::Kind::Reply:
    case Outgoing::Kind::Refusal:
        answer(message);
        break;
    case Outgoing::Kind::Related:
        sendRelated(message);
        break;
    case Outgoing::Kind::Notification:
        sendLog(message.bytes);
        break;
    case Outgoing::Kind::ServerRequest:
        refuseServerRequest(message.bytes);
        break;
    }
}

void ModernChannel::endUnanswered(Exchange exchange) {
    if (const auto call = takeCall(exchange)) {
        finishUnanswered(*call->reply);
    }
}

ReplyPtr ModernChannel::replyTo(Exchange exchange) const {
    return m_calls.contains(exchange) ? m_calls.at(exchange).reply : nullptr;
}

std::vector<ReplyPtr> ModernChannel::replies() const {
    std::vector<ReplyPtr> all;
    all.reserve(m_calls.size());
    for (const auto& call : m_calls) {
        all.push_back(call.second.reply);
    }
    return all;
}

std::optional<ModernChannel::Call> ModernChannel::takeCall(Exchange exchange) {
    noteActivity();
    auto call = m_calls.extract(exchange);
    return call ? std::optional(std::move(call.mapped())) : std::nullopt;
}

void ModernChannel::answer(const Outgoing& message) {
    const auto call = takeCall(message.exchange);
    if (!call) {
        return;
    }
    if (call->isProbe && !mcp::isRemoteFailure(message.errorCode.value_or(0))) {
        if (message.errorCode && !mcp::isModernError(*message.errorCode)) {
            answerForLegacyServer(*call->reply);
            return;
        }
        m_isServerModern = true;
    }
    QByteArray response = mcp::withId(message.bytes, call->id);
    if (call->method == QLatin1String("tools/list")) {
        m_paramHeaders.learn(response);
    } else if (call->method == QLatin1String("server/discover")) {
        if (const auto versions = mcp::valueAt(response, {"result", "supportedVersions"})) {
            m_supportedVersions = SharedJson(parseJson(*versions).value_or(Json()));
        }
    } else if (call->method == QLatin1String("subscriptions/listen")) {
        response = withClientsValue(response, {"result", "_meta", mcp::meta::subscriptionId}, call->id);
    }
    const bool isRefusal = message.kind == Outgoing::Kind::Refusal;
    call->reply->finish(isRefusal ? Status::BadRequest : modernStatusOf(message.errorCode), response);
}

void ModernChannel::sendRelated(const Outgoing& message) {
    const auto found = m_calls.find(message.exchange);
    if (found == m_calls.end() || !found->second.reply->canStream()) {
        return;
    }
    const Call& call = found->second;
    QByteArray event =
        withClientsValue(message.bytes, {"params", "_meta", mcp::meta::subscriptionId}, call.id);
    const auto method = mcp::stringAt(event, {"method"});
    if (method == QLatin1String("notifications/cancelled")) {
        event = withClientsValue(event, {"params", "requestId"}, call.id);
    } else if (method == QLatin1String("notifications/progress") && call.progressToken) {
        event = withClientsValue(event, {"params", "progressToken"}, *call.progressToken);
    }
    call.reply->sendEvent(event);
}

/// A log message from a stdio server names no request, so it goes with the newest that asked for logs.
void ModernChannel::sendLog(const QByteArray& notification) {
    const auto call = std::find_if(m_calls.rbegin(), m_calls.rend(), [](const auto& entry) {
        return entry.second.wantsLogs && entry.second.reply->canStream() &&
               entry.second.method != QLatin1String("subscriptions/listen");
    });
    if (call != m_calls.rend() &&
        mcp::stringAt(notification, {"method"}) == QLatin1String("notifications/message")) {
        call->second.reply->sendEvent(notification);
    }
}

void ModernChannel::refuseServerRequest(const QByteArray& request) {
    if (const auto message = mcp::scanServerMessage(request)) {
        const QByteArray refusal = mcp::errorReply(message->id, mcp::ErrorCode::MethodNotFound,
                                                   "In revision 2026-07-28 a server sends no requests.");
        QMetaObject::invokeMethod(
            this, [this, refusal] { session().receive(refusal); }, Qt::QueuedConnection);
    }
}

/// An empty 400 makes the client fall back on `initialize`. A 404 with an error would look like a modern
/// server.
void ModernChannel::answerForLegacyServer(Reply& probe) {
    probe.finish(Status::BadRequest);
    QMetaObject::invokeMethod(
        this,
        [this] {
            if (idleSince()) {
                close();
            }
        },
        Qt::QueuedConnection);
}

} // namespace toolsluice::gateway::streamable

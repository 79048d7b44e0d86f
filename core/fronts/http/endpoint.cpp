#include "core/fronts/http/endpoint.h"

#include "core/mcp/wire/json_text.h"

namespace toolsluice::gateway::streamable {
namespace {

constexpr const char* sessionHeader = "mcp-session-id";
constexpr const char* missingSession = "Mcp-Session-Id is missing. Send initialize first.";

bool hasJsonBody(const Request& request) {
    const QByteArray type = request.header("content-type").value_or("").split(';').constFirst();
    return equalsIgnoringCase(type.trimmed(), "application/json") &&
           equalsIgnoringCase(request.header("content-encoding").value_or("identity"), "identity");
}

bool isInitialize(const mcp::ClientMessage& message) {
    return message.kind == mcp::MessageKind::Request && message.method == QLatin1String("initialize");
}

/// The body decides. The header counts only for a message that would otherwise need a session and has none.
bool isModern(const Request& request, const mcp::ClientMessage& message) {
    if (isInitialize(message)) {
        return claimsModernVersion(request) &&
               mcp::valueAt(message.bytes, {"params", "_meta", mcp::meta::protocolVersion});
    }
    return message.era == mcp::Era::Modern ||
           (claimsModernVersion(request) && !request.header(sessionHeader));
}

} // namespace

Endpoint::Endpoint(Context& context, Channels& channels, std::optional<QString> anonymousGrant)
    : m_context(context), m_channels(channels), m_anonymousGrant(std::move(anonymousGrant)) {}

tl::expected<Caller, Refusal> Endpoint::admit(const Request& head) {
    if (!m_port) {
        return tl::unexpected(Refusal{Status::Unavailable, "The gateway is stopping."});
    }
    if (auto refusal = checkHostAndOrigin(head, *m_port)) {
        return tl::unexpected(std::move(*refusal));
    }
    const auto config = m_channels.currentConfig();
    if (!config) {
        // The caller has not been identified, so it is not told the cause.
        return tl::unexpected(
            Refusal{Status::Unavailable,
                    "The gateway cannot read its configuration. `toolsluice server list` shows why."});
    }
    return identifyCaller(head, **config, m_anonymousGrant);
}

std::optional<Refusal> Endpoint::checkHead(const Request& head) {
    const auto caller = admit(head);
    return caller ? std::nullopt : std::optional(caller.error());
}

void Endpoint::refuse(const Refusal& refusal, const std::optional<Request>& head, Reply& reply) {
    if (const auto caller = head ? admit(*head) : tl::unexpected(refusal)) {
        logRefusal(m_context, caller->server, caller->grant, {.message = refusal.reason});
    }
    sendRefusal(reply, refusal);
}

void Endpoint::handle(const Request& request, const ReplyPtr& reply) {
    const auto caller = admit(request);
    if (!caller) {
        sendRefusal(*reply, caller.error());
        return;
    }
    const Admitted admitted{request, reply, *caller};
    if (request.method == Method::Post) {
        post(admitted);
    } else if (request.method == Method::Other ||
               (!request.header(sessionHeader) && claimsModernVersion(request))) {
        reply->addHeader("Allow", request.method == Method::Other ? "GET, POST, DELETE" : "POST");
        sendRefusal(*reply,
                    {Status::MethodNotAllowed, "Send messages with POST. GET and DELETE need a session."});
    } else if (request.method == Method::Get) {
        openStream(admitted);
    } else {
        endSession(admitted);
    }
}

void Endpoint::post(const Admitted& admitted) {
    auto message = mcp::parseClientMessage(admitted.request.body);
    const auto refusalFor = [&](const QString& reason) {
        return message ? refusalOf(*message, reason) : mcp::Refusal{.message = reason};
    };
    if (!hasJsonBody(admitted.request)) {
        logAndRefuse(m_context, admitted.caller, *admitted.reply, Status::UnsupportedMediaType,
                     refusalFor("The body must be application/json, not compressed."));
    } else if (message && isModern(admitted.request, *message)) {
        postModern(admitted, std::move(*message));
    } else if (message && isInitialize(*message)) {
        initialize(admitted, *message);
    } else if (!admitted.request.header(sessionHeader)) {
        logAndRefuse(m_context, admitted.caller, *admitted.reply, Status::BadRequest,
                     message ? refusalFor(missingSession) : message.error());
    } else if (LegacyChannel* channel = sessionOf(admitted)) {
        if (admitted.request.acceptsEventStream() &&
            (!message || message->kind == mcp::MessageKind::Request)) {
            admitted.reply->allowStreaming();
        }
        using Posted = LegacyChannel::Message;
        channel->post(message ? Posted(std::move(*message)) : Posted(admitted.request.body), admitted.reply);
    }
}

void Endpoint::postModern(const Admitted& admitted, mcp::ClientMessage message) {
    if (const auto refusal = checkModernMessage(admitted.request, message)) {
        const bool isUnknown = refusal->code == mcp::ErrorCode::MethodNotFound;
        logAndRefuse(m_context, admitted.caller, *admitted.reply,
                     isUnknown ? Status::NotFound : Status::BadRequest, *refusal);
        return;
    }
    m_channels.modern(admitted.caller).post(admitted.request, std::move(message), admitted.reply);
}

void Endpoint::initialize(const Admitted& admitted, const mcp::ClientMessage& message) {
    if (LegacyChannel* channel = m_channels.openLegacy(admitted.caller)) {
        channel->initialize(message, admitted.reply);
    } else {
        sendRefusal(
            *admitted.reply,
            {Status::Unavailable, "The gateway has too many sessions in use. Close a client and try again."});
    }
}

void Endpoint::openStream(const Admitted& admitted) {
    if (!admitted.request.acceptsEventStream()) {
        sendRefusal(*admitted.reply, {Status::NotAcceptable,
                                      "GET opens an event stream, so Accept must name text/event-stream."});
    } else if (LegacyChannel* channel = sessionOf(admitted)) {
        admitted.reply->allowStreaming();
        channel->openStream(admitted.reply);
    }
}

void Endpoint::endSession(const Admitted& admitted) {
    if (LegacyChannel* channel = sessionOf(admitted)) {
        channel->close();
        admitted.reply->finish(Status::Ok);
    }
}

LegacyChannel* Endpoint::sessionOf(const Admitted& admitted) {
    const auto sessionId = admitted.request.header(sessionHeader);
    if (!sessionId) {
        sendRefusal(*admitted.reply, {Status::BadRequest, missingSession});
        return nullptr;
    }
    LegacyChannel* channel = m_channels.findLegacy(admitted.caller, *sessionId);
    if (!channel) {
        sendRefusal(*admitted.reply,
                    {Status::NotFound, "The session is unknown or has ended. Send initialize again."});
        return nullptr;
    }
    const auto version = admitted.request.header("mcp-protocol-version");
    if (version && !channel->acceptsVersion(*version)) {
        sendRefusal(
            *admitted.reply,
            {Status::BadRequest, "MCP-Protocol-Version names a revision that this session does not speak."});
        return nullptr;
    }
    return channel;
}

} // namespace toolsluice::gateway::streamable

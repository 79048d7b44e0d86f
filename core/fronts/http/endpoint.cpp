#include "core/fronts/http/endpoint.h"

#include "core/mcp/wire/json_text.h"
#include "core/mcp/wire/replies.h"

namespace toolsluice::gateway::http {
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

tl::expected<Endpoint::Admission, Refusal> Endpoint::admit(const Request& head) {
    if (!m_port) {
        return tl::unexpected(Refusal{Status::Unavailable, "The gateway is stopping."});
    }
    if (auto refusal = checkHostAndOrigin(head, *m_port)) {
        return tl::unexpected(std::move(*refusal));
    }
    const auto config = m_channels.currentConfig();
    if (!config) {
        // The caller has not been identified, so the cause is for the user alone.
        return tl::unexpected(
            Refusal{Status::Unavailable,
                    "The gateway cannot read its configuration. `toolsluice server list` shows why."});
    }
    return identifyCaller(head, **config, m_anonymousGrant).map([&](const Caller& caller) {
        return Admission{.caller = caller, .config = *config};
    });
}

std::optional<Refusal> Endpoint::screen(const Request& head) {
    const auto admission = admit(head);
    return admission ? std::nullopt : std::optional(admission.error());
}

void Endpoint::noteRefusedBody(const Request& head, const Refusal& refusal) {
    if (const auto admission = admit(head)) {
        logRefusal(m_context, admission->caller.server, admission->caller.grant, {.message = refusal.reason});
    }
}

void Endpoint::handle(const Request& request, const ReplyPtr& reply) {
    const auto admission = admit(request);
    if (!admission) {
        reply->refuse(admission.error());
        return;
    }
    const Caller& caller = admission->caller;
    const Visit visit{request, reply, caller, admission->config->findServer(caller.server)->source};
    if (request.method == Method::Post) {
        post(visit);
    } else if (request.method == Method::Other ||
               (!request.header(sessionHeader) && claimsModernVersion(request))) {
        reply->addHeader("Allow", request.method == Method::Other ? "GET, POST, DELETE" : "POST");
        reply->refuse({Status::MethodNotAllowed, "Send messages with POST. GET and DELETE need a session."});
    } else if (request.method == Method::Get) {
        openStream(visit);
    } else {
        endSession(visit);
    }
}

void Endpoint::post(const Visit& visit) {
    auto message = mcp::parseClientMessage(visit.request.body);
    const auto refusalFor = [&](const QString& reason) {
        return message ? refusalOf(*message, reason) : mcp::Refusal{.message = reason};
    };
    if (!hasJsonBody(visit.request)) {
        logAndRefuse(visit, Status::UnsupportedMediaType,
                     refusalFor("The body must be application/json, not compressed."));
    } else if (message && isModern(visit.request, *message)) {
        postModern(visit, std::move(*message));
    } else if (message && isInitialize(*message)) {
        initialize(visit, *message);
    } else if (!visit.request.header(sessionHeader)) {
        logAndRefuse(visit, Status::BadRequest, message ? refusalFor(missingSession) : message.error());
    } else if (LegacyChannel* channel = sessionOf(visit)) {
        if (visit.request.acceptsEventStream() && (!message || message->kind == mcp::MessageKind::Request)) {
            visit.reply->allowStreaming();
        }
        if (message) {
            channel->post(std::move(*message), visit.reply);
        } else {
            channel->post(visit.request.body, visit.reply);
        }
    }
}

void Endpoint::postModern(const Visit& visit, mcp::ClientMessage message) {
    if (const auto refusal = checkModernMessage(visit.request, message)) {
        const bool isUnknown = refusal->code == mcp::ErrorCode::MethodNotFound;
        logAndRefuse(visit, isUnknown ? Status::NotFound : Status::BadRequest, *refusal);
        return;
    }
    m_channels.modern(visit.caller, visit.source).post(visit.request, std::move(message), visit.reply);
}

void Endpoint::initialize(const Visit& visit, const mcp::ClientMessage& message) {
    if (LegacyChannel* channel = m_channels.openLegacy(visit.caller, visit.source)) {
        channel->initialize(message, visit.reply);
    } else {
        visit.reply->refuse(
            {Status::Unavailable, "The gateway has too many sessions in use. Close a client and try again."});
    }
}

void Endpoint::openStream(const Visit& visit) {
    if (!visit.request.acceptsEventStream()) {
        visit.reply->refuse(
            {Status::NotAcceptable, "GET opens an event stream, so Accept must name text/event-stream."});
    } else if (LegacyChannel* channel = sessionOf(visit)) {
        visit.reply->allowStreaming();
        channel->openStream(visit.reply);
    }
}

void Endpoint::endSession(const Visit& visit) {
    if (LegacyChannel* channel = sessionOf(visit)) {
        channel->close();
        visit.reply->finish(Status::Ok);
    }
}

LegacyChannel* Endpoint::sessionOf(const Visit& visit) {
    const auto sessionId = visit.request.header(sessionHeader);
    if (!sessionId) {
        visit.reply->refuse({Status::BadRequest, missingSession});
        return nullptr;
    }
    LegacyChannel* channel = m_channels.findLegacy(visit.caller, *sessionId);
    if (!channel) {
        visit.reply->refuse(
            {Status::NotFound, "The session is unknown or has ended. Send initialize again."});
        return nullptr;
    }
    const auto version = visit.request.header("mcp-protocol-version");
    if (version && !channel->acceptsVersion(*version)) {
        visit.reply->refuse(
            {Status::BadRequest, "MCP-Protocol-Version names a revision that this session does not speak."});
        return nullptr;
    }
    return channel;
}

void Endpoint::logAndRefuse(const Visit& visit, Status status, const mcp::Refusal& refusal) {
    logRefusal(m_context, visit.caller.server, visit.caller.grant, refusal);
    visit.reply->finish(status, mcp::refusalReply(refusal));
}

} // namespace toolsluice::gateway::http

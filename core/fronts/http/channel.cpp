#include "core/fronts/http/channel.h"

#include "core/mcp/wire/replies.h"

#include <algorithm>

namespace toolsluice::gateway::streamable {
namespace {

std::optional<QString> tokenHashOf(Context& context, const Caller& caller) {
    const auto config = context.config().current();
    const store::Grant* grant = config ? (*config)->findGrant(caller.server, caller.grant) : nullptr;
    return grant != nullptr ? std::optional(grant->tokenHash) : std::nullopt;
}

} // namespace

Channel::Channel(Context& context, const SessionOptions& options, QObject* parent)
    : QObject(parent), m_context(context), m_caller{options.server, options.grant}, m_source(options.source),
      m_tokenHash(tokenHashOf(context, m_caller)), m_session(std::make_unique<Session>(context, options)),
      m_lastActivity(context.now()) {
    connect(m_session.get(), &Session::messageForClient, this, &Channel::deliver);
    connect(m_session.get(), &Session::exchangeAbandoned, this, &Channel::endUnanswered);
    connect(m_session.get(), &Session::exchangeHeld, this, &Channel::streamEarly);
    connect(m_session.get(), &Session::serverCaughtUp, this, &Channel::sendQueued);
    connect(m_session.get(), &Session::ended, this, &Channel::end);
}

Channel::~Channel() {
    m_session->disconnect(this);
}

bool Channel::isAllowedBy(const store::Config& config) const {
    const store::Server* server = config.findServer(m_caller.server);
    const store::Grant* grant = config.findGrant(m_caller.server, m_caller.grant);
    const bool isGranted =
        grant != nullptr ? !grant->isRevoked && m_tokenHash.value_or(grant->tokenHash) == grant->tokenHash
                         : !m_tokenHash;
    return server && server->source == m_source && isGranted;
}

std::optional<Instant> Channel::idleSince() const {
    const bool isInUse = std::ranges::any_of(replies(), &Reply::isOpen) ||
                         std::ranges::any_of(m_queued, &Reply::isOpen, &Queued::reply);
    return isInUse ? std::nullopt : std::optional(m_lastActivity);
}

void Channel::close() {
    if (std::exchange(m_isOpen, false)) {
        m_session->close();
    }
}

void Channel::whenServerIsReady(const ReplyPtr& reply, std::function<void()> send) {
    noteActivity();
    std::erase_if(m_queued, [](const Queued& queued) { return !queued.reply->isOpen(); });
    m_queued.push_back({reply, std::move(send)});
    sendQueued();
}

void Channel::streamEarly(Exchange exchange) {
    if (const ReplyPtr reply = replyTo(exchange); reply && reply->canStream()) {
        reply->startStream();
    }
}

void Channel::sendQueued() {
    while (m_isOpen && !m_queued.empty() && !m_session->isServerBehind()) {
        const Queued next = std::move(m_queued.front());
        m_queued.pop_front();
        if (next.reply->isOpen()) {
            next.send();
        }
    }
}

void Channel::end(const QString& cause) {
    m_isOpen = false;
    for (const ReplyPtr& reply : replies()) {
        finishUnanswered(*reply);
    }
    for (const Queued& queued : m_queued) {
        // The cause may quote the server, so it stays out of the diagnostics.
        queued.reply->refuse(
            {Status::Unavailable, "The session ended first."},
            mcp::errorReply({}, mcp::ErrorCode::InternalError, "The message was not sent. " + cause));
    }
    deleteLater();
}

void logAndRefuse(Context& context, const Caller& caller, Reply& reply, Status status,
                  const mcp::Refusal& refusal) {
    logRefusal(context, caller.server, caller.grant, refusal);
    // The message may quote the body, so the diagnostics get only the code.
    reply.refuse(
        {status,
         QString("JSON-RPC error %1. See `toolsluice log --denied`.").arg(static_cast<int>(refusal.code))},
        mcp::refusalReply(refusal));
}

void finishUnanswered(Reply& reply) {
    if (reply.canStream()) {
        reply.startStream();
    }
    reply.finish(Status::Accepted);
}

} // namespace toolsluice::gateway::streamable

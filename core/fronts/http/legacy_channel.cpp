#include "core/fronts/http/legacy_channel.h"

#include "core/base/random.h"
#include "core/mcp/wire/json_text.h"

#include <algorithm>

namespace toolsluice::gateway::streamable {
namespace {

constexpr qsizetype maxBacklogBytes = qsizetype{1} << 20;

/// Server requests and logs mostly come from an open call. On its stream they arrive before its result.
bool belongsWithCall(const Outgoing& message) {
    return message.kind == Outgoing::Kind::ServerRequest ||
           mcp::stringAt(message.bytes, {"method"}) == QLatin1String("notifications/message");
}

} // namespace

LegacyChannel::LegacyChannel(Context& context, const Caller& caller, const mcp::ServerSource& source,
                             QObject* parent)
    : Channel(context,
              {.server = caller.server,
               .grant = caller.grant,
               .source = source,
               .front = link::Front::Http,
               .onServerEnd = OnServerEnd::EndSession},
              parent),
      m_sessionId(randomBytes(16).toHex()) {}

bool LegacyChannel::acceptsVersion(const QByteArray& version) const {
    return version == m_version ||
           std::ranges::any_of(mcp::handshakeVersions, [&](const char* known) { return version == known; });
}

void LegacyChannel::initialize(const mcp::ClientMessage& message, const ReplyPtr& reply) {
    m_initialize = newExchange();
    m_posts[*m_initialize] = reply;
    reply->onAbandoned(this, [this] { close(); });
    session().receive(message, *m_initialize);
}

void LegacyChannel::post(Message message, const ReplyPtr& reply) {
    whenServerIsReady(reply, [this, message = std::move(message), reply] {
        const Exchange exchange = newExchange();
        m_posts[exchange] = reply;
        // In these revisions a dropped connection is not a cancellation.
        reply->onAbandoned(this, [this, exchange] { takePost(exchange); });
        const auto receive = [&](const auto& content) { return session().receive(content, exchange); };
        if (std::visit(receive, message) == Session::Receipt::Accepted) {
            takePost(exchange);
            reply->finish(Status::Accepted);
        } else {
            sendBacklog(*reply);
        }
    });
}

void LegacyChannel::openStream(const ReplyPtr& reply) {
    m_streams.push_back(reply);
    reply->onAbandoned(this, [this] {
        std::erase_if(m_streams, [](const ReplyPtr& stream) { return !stream->isOpen(); });
        noteActivity();
    });
    reply->startStream();
    sendBacklog(*reply);
}

void LegacyChannel::deliver(const Outgoing& message) {
    if (message.kind == Outgoing::Kind::Reply || message.kind == Outgoing::Kind::Refusal) {
        answer(message);
        return;
    }
    const auto post =
        message.kind == Outgoing::Kind::Related ? m_posts.find(message.exchange) : m_posts.end();
    if (post != m_posts.end() && post->second->canStream()) {
        post->second->sendEvent(message.bytes);
    } else {
        sendUnsolicited(message);
    }
}

void LegacyChannel::endUnanswered(Exchange exchange) {
    if (const ReplyPtr reply = takePost(exchange)) {
        finishUnanswered(*reply);
    }
}

ReplyPtr LegacyChannel::replyTo(Exchange exchange) const {
    return m_posts.contains(exchange) ? m_posts.at(exchange) : nullptr;
}

std::vector<ReplyPtr> LegacyChannel::replies() const {
    std::vector<ReplyPtr> all = m_streams;
    for (const auto& post : m_posts) {
        all.push_back(post.second);
    }
    return all;
}

ReplyPtr LegacyChannel::takePost(Exchange exchange) {
    noteActivity();
    auto post = m_posts.extract(exchange);
    return post ? std::move(post.mapped()) : nullptr;
}

void LegacyChannel::answer(const Outgoing& message) {
    const ReplyPtr reply = takePost(message.exchange);
    if (!reply) {
        return;
    }
    const bool opensSession = message.exchange == m_initialize;
    if (opensSession && !message.errorCode) {
        m_version = mcp::stringAt(message.bytes, {"result", "protocolVersion"}).value_or("").toUtf8();
        reply->addHeader("Mcp-Session-Id", m_sessionId);
    }
    reply->finish(message.kind == Outgoing::Kind::Refusal ? Status::BadRequest : Status::Ok, message.bytes);
    if (opensSession && message.errorCode) {
        QMetaObject::invokeMethod(this, &Channel::close, Qt::QueuedConnection);
    }
}

void LegacyChannel::sendUnsolicited(const Outgoing& message) {
    // The last candidate that can stream gets the message. replies() lists the POSTs after the GET streams.
    std::vector<ReplyPtr> candidates = replies();
    if (!belongsWithCall(message)) {
        std::rotate(candidates.begin(), candidates.begin() + std::ssize(m_streams), candidates.end());
    }
    const auto stream = std::find_if(candidates.rbegin(), candidates.rend(), std::mem_fn(&Reply::canStream));
    if (stream != candidates.rend()) {
        (*stream)->sendEvent(message.bytes);
        return;
    }
    m_backlog.push_back(message.bytes);
    m_backlogBytes += message.bytes.size();
    while (m_backlogBytes > maxBacklogBytes && m_backlog.size() > 1) {
        m_backlogBytes -= m_backlog.front().size();
        m_backlog.pop_front();
    }
}

void LegacyChannel::sendBacklog(Reply& stream) {
    while (!m_backlog.empty() && stream.canStream()) {
        stream.sendEvent(m_backlog.front());
        m_backlogBytes -= m_backlog.front().size();
        m_backlog.pop_front();
    }
}

} // namespace toolsluice::gateway::streamable

#pragma once

#include "core/fronts/http/channel.h"

#include <map>
#include <variant>

namespace toolsluice::gateway::streamable {

/// One `Mcp-Session-Id` of the handshake revisions, with a server process of its own.
class LegacyChannel : public Channel {
public:
    /// Plain bytes are a batch, or a malformed message that the session will refuse and log.
    using Message = std::variant<mcp::ClientMessage, QByteArray>;

    LegacyChannel(Context& context, const Caller& caller, const mcp::ServerSource& source, QObject* parent);

    /// This id is a secret, unlike the session's id in the log.
    const QByteArray& sessionId() const { return m_sessionId; }
    bool acceptsVersion(const QByteArray& version) const;

    /// The channel closes unless the server accepts it and the client learns the session's id.
    void initialize(const mcp::ClientMessage& message, const ReplyPtr& reply);
    void post(Message message, const ReplyPtr& reply);
    /// Answers a GET with the stream for the server's own requests and notifications.
    void openStream(const ReplyPtr& reply);

private:
    void deliver(const Outgoing& message) override;
    void endUnanswered(Exchange exchange) override;
    ReplyPtr replyTo(Exchange exchange) const override;
    std::vector<ReplyPtr> replies() const override;

    ReplyPtr takePost(Exchange exchange);
    void answer(const Outgoing& message);
    void sendUnsolicited(const Outgoing& message);
    void sendBacklog(Reply& stream);

    QByteArray m_sessionId;
    QByteArray m_version;
    std::optional<Exchange> m_initialize;
    /// Oldest first.
    std::map<Exchange, ReplyPtr> m_posts;
    std::vector<ReplyPtr> m_streams;
    /// What the server sent while no stream was open, such as `roots/list` right after the handshake.
    std::deque<QByteArray> m_backlog;
    qsizetype m_backlogBytes = 0;
};

} // namespace toolsluice::gateway::streamable

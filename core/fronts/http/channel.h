#pragma once

#include "core/fronts/http/access.h"
#include "core/gateway/session.h"

#include <deque>

namespace toolsluice::gateway::streamable {

/// Joins HTTP requests to one gateway session, and so to one server process. It deletes itself when that
/// session ends.
class Channel : public QObject {
public:
    ~Channel() override;

    const Caller& caller() const { return m_caller; }
    /// False once it is closing.
    bool isOpen() const { return m_isOpen; }
    /// False if its server was changed or removed, its grant revoked or its token replaced.
    bool isAllowedBy(const store::Config& config) const;
    /// Empty while a client is waiting on it.
    std::optional<Instant> idleSince() const;

    void close();

protected:
    Channel(Context& context, const SessionOptions& options, QObject* parent);

    Context& context() { return m_context; }
    Session& session() { return *m_session; }
    Exchange newExchange() { return ++m_lastExchange; }
    void noteActivity() { m_lastActivity = m_context.now(); }
    /// Runs `send` once the server has taken what was sent before, unless the client has left by then.
    void whenServerIsReady(const ReplyPtr& reply, std::function<void()> send);

private:
    struct Queued {
        ReplyPtr reply;
        std::function<void()> send;
    };

    virtual void deliver(const Outgoing& message) = 0;
    /// The exchange's request was cancelled, and will get no response.
    virtual void endUnanswered(Exchange exchange) = 0;
    /// Null once its client has left.
    virtual ReplyPtr replyTo(Exchange exchange) const = 0;
    /// Returns every reply that a client is waiting for.
    virtual std::vector<ReplyPtr> replies() const = 0;

    /// Sends the headers now, so that the client does not time out while the call waits for approval.
    void streamEarly(Exchange exchange);
    void sendQueued();
    void end(const QString& cause);

    Context& m_context;
    Caller m_caller;
    mcp::ServerSource m_source;
    /// Empty for an anonymous caller whose grant was not stored.
    std::optional<QString> m_tokenHash;
    std::unique_ptr<Session> m_session;
    std::deque<Queued> m_queued;
    Exchange m_lastExchange = 0;
    Instant m_lastActivity;
    bool m_isOpen = true;
};

/// Logs a message that is refused before it reaches a session, and answers it with a JSON-RPC error.
void logAndRefuse(Context& context, const Caller& caller, Reply& reply, Status status,
                  const mcp::Refusal& refusal);

/// Ends the reply to a request that will get no response.
void finishUnanswered(Reply& reply);

} // namespace toolsluice::gateway::streamable

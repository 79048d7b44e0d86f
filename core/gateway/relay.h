#pragma once

#include "core/gateway/list_change_notifier.h"
#include "core/gateway/request_gate.h"
#include "core/gateway/server_connection.h"
#include "core/gateway/server_requests.h"
#include "core/gateway/tool_watch.h"

namespace toolsluice::gateway {

class Session;
struct SessionOptions;

/// The inside of a Session: moves single, parsed messages both ways, and emits the session's signals.
class Relay : public QObject {
public:
    Relay(Session& session, Context& context, const Access& access, const SessionOptions& options);
    ~Relay() override;

    ServerConnection& line() { return m_line; }
    bool isAwaitingReplies() const { return m_open.hasAnyButSubscriptions(); }
    /// Whether the handshake settled on the one revision that has batches.
    bool takesBatches() const { return m_protocolVersion == QLatin1String(mcp::batchingVersion); }

    void fromClient(const mcp::ClientMessage& message, const ReplyRoute& route);
    void refuse(const mcp::Refusal& refusal, const ReplyRoute& route);
    /// Refuses without a reply.
    void drop(const mcp::Refusal& refusal) { m_enforcer.logRefusal(refusal); }
    void cancel(Exchange exchange);
    void endClientInput();
    /// Later requests fail, and start no server.
    void stopTakingRequests() { m_takesRequests = false; }

private:
    void takeRequest(const mcp::ClientMessage& message, const ReplyRoute& route);
    void takeNotification(const mcp::ClientMessage& notification);
    void pass(OpenRequest request);
    void endHold(const mcp::RequestId& id, link::HoldEnd end);
    void holdForFirstContact(OpenRequest request);
    void finishFirstContact(const Result<std::vector<Tool>>& tools);
    void holdForList(OpenRequest request);
    void passThoseAwaitingList();
    void withdraw(const OpenRequest& request, const QByteArray& cancellation);

    void fromServer(const mcp::ServerMessage& message);
    void relayServerRequest(const mcp::ServerMessage& request);
    void relayResponse(const mcp::ServerMessage& response);
    void relayToolPage(const mcp::RequestId& id, const QByteArray& asked, const mcp::ServerMessage& response,
                       int pagesSkipped);
    void relayNotification(const mcp::ServerMessage& notification);
    void relayOnSubscription(const OpenRequest& subscription, const mcp::ServerMessage& notification);

    void logUnanswered(const OpenRequest& request, const QString& cause, store::Outcome outcome);
    void fail(const OpenRequest& request, const QString& cause, store::Outcome outcome);
    void failAll(const QString& cause, ServerConnection::Delivery delivery);
    void announcePolicyChange();
    void announceListChange();
    void send(Outgoing::Kind kind, const QByteArray& bytes, Exchange exchange = 0);

    Session& m_session;
    Context& m_context;
    ServerConnection m_line;
    bool m_restartsServer;
    ToolWatch m_tools;
    Enforcer m_enforcer;
    RequestGate m_gate;
    Replier m_replier;
    OpenRequests m_open;
    /// The requests and notifications that wait for the tool list, as the client ordered them.
    std::vector<mcp::ClientMessage> m_backlog;
    ServerRequests m_serverRequests;
    ListChangeNotifier m_news;
    policy::CompiledPolicy m_announcedPolicy;
    QString m_protocolVersion;
    bool m_isListingForFirstContact = false;
    quint64 m_firstContactAttempts = 0;
    bool m_hasClientInputEnded = false;
    bool m_takesRequests = true;
};

} // namespace toolsluice::gateway

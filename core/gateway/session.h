#pragma once

#include "core/gateway/filters/access_filter.h"
#include "core/gateway/filters/judge_filter.h"
#include "core/gateway/filters/list_change_filter.h"
#include "core/gateway/filters/review_filter.h"
#include "core/gateway/filters/tool_list_filter.h"
#include "core/gateway/filters/visibility_filter.h"
#include "core/gateway/sandbox_keeper.h"
#include "core/gateway/server_monitor.h"
#include "core/gateway/server_requests.h"

#include <array>

namespace toolsluice::gateway {

/// One client connection joined to one server, whatever the front. Ids and progress tokens are the client's
/// own, so a front that puts several clients on one session must make them unique.
/// Signals may be emitted before a method returns. From a slot, destroy it only with deleteLater().
class Session : public QObject {
    Q_OBJECT

public:
    enum class Receipt {
        /// Only notifications or responses: nothing will carry the exchange.
        Accepted,
        /// A Reply, a Refusal or exchangeAbandoned() ends the exchange, or has done so already.
        Answered,
    };

    /// Starts the server. Destroying the session ends it at once; close() gives it time.
    Session(Context& context, const SessionOptions& options, QObject* parent = nullptr);
    ~Session() override; // NOLINT(bugprone-exception-escape)

    /// As in the log. Not a secret.
    QString id() const { return m_state.identity.id; }

    /// Takes a message or a batch, as the client sent it.
    Receipt receive(const QByteArray& bytes, Exchange exchange = 0);
    /// For a front that has parsed the message already.
    Receipt receive(const mcp::ClientMessage& message, Exchange exchange = 0);
    /// Logs and answers a message that the front could not accept.
    void refuse(const mcp::Refusal& refusal, Exchange exchange = 0);
    /// Cancels the exchange's open requests at the server, for a client that cancels by hanging up.
    void cancel(Exchange exchange);

    /// Whether a request awaits its reply. Subscriptions, which stay open, do not count.
    bool isAwaitingReplies() const { return m_state.open.hasAnyButSubscriptions(); }
    /// False while the server has given no sign that it works.
    bool hasServerAnswered() const { return m_state.server.hasAnswered(); }
    /// The client will send nothing more, so the server's requests to it are answered with an error.
    void endClientInput();

    /// While true, take nothing more from the client, until serverCaughtUp().
    bool isServerBehind() const;
    /// Stops reading from the server while the client is not reading from us.
    void setClientBehind(bool isBehind) { m_state.server.setReadingPaused(isBehind); }

    /// Asks the server to end, then forces it; ended() follows.
    void close();

signals:
    void messageForClient(const toolsluice::gateway::Outgoing& message);
    /// The exchange's request was cancelled, so no reply will come.
    void exchangeAbandoned(toolsluice::gateway::Exchange exchange);
    /// A call of the exchange waits for a person, so its reply may be long in coming.
    void exchangeHeld(toolsluice::gateway::Exchange exchange);
    void serverCaughtUp();
    void serverStderr(const QByteArray& bytes);
    /// A tool call, a resource read or a prompt fetch has been judged and logged.
    void judged(const toolsluice::engine::Judgement& judgement);
    /// The server has ended, and every open request has been failed.
    void serverEnded(const QString& cause);
    /// The last signal, after every open request has been failed: the server ended under EndSession, or
    /// after close().
    void ended(const QString& cause);

private:
    Receipt receiveBatch(const QByteArray& bytes, Exchange exchange);
    void takeFromClient(const mcp::ClientMessage& message, const ReplyRoute& route);
    void chooseGrant(const mcp::ClientMessage& firstRequest);
    void takeClientNotification(const mcp::ClientMessage& notification);
    void filterRequest(OpenRequest request);
    void pause(OpenRequest request);
    void resume(const mcp::RequestId& id, RequestState state);
    void forward(OpenRequest request);

    void takeFromServer(mcp::ServerMessage message);
    void takeServerRequest(mcp::ServerMessage request);
    void filterResponse(const mcp::RequestId& id, mcp::ServerMessage response);
    void takeServerNotification(mcp::ServerMessage notification);
    void handleServerEnd(const QString& cause, ServerConnection::Delivery delivery);
    void logRestart(const QString& cause);
    void finish(const QString& cause);

    /// Logs a refusal without replying.
    void drop(const mcp::Refusal& refusal);
    void refuseOn(const ReplyRoute& route, mcp::Refusal refusal);
    void withdraw(OpenRequest& request, const QByteArray& cancellation);
    void fail(OpenRequest& request, const QString& cause, store::Outcome outcome);
    void logUnanswered(OpenRequest& request, const QString& cause, store::Outcome outcome);
    /// Exactly once for each route. A message with no bytes leaves the request unanswered.
    void reply(const ReplyRoute& route, Outgoing message);
    void send(Outgoing::Kind kind, const QByteArray& bytes, Exchange exchange = 0);

    SessionState m_state;
    OnServerEnd m_onServerEnd;
    std::function<QString(const QString&)> m_chooseGrant;
    ServerMonitor m_monitor;
    SandboxKeeper m_sandbox{m_state};
    ToolListFilter m_toolList{m_state};
    AccessFilter m_access{m_state};
    JudgeFilter m_judge{m_state};
    ReviewFilter m_review{m_state};
    VisibilityFilter m_visibility{m_state};
    ListChangeFilter m_listChanges{m_state};
    const std::array<Filter*, 6> m_filters{&m_toolList, &m_access,     &m_judge,
                                           &m_review,   &m_visibility, &m_listChanges};
    ServerRequests m_serverRequests;
    QString m_protocolVersion;
    bool m_hasClientInputEnded = false;
    bool m_hasEnded = false;
};

/// Logs a message that a front refused before it had a session for it.
void logRefusal(Context& context, const QString& server, const QString& grant, const mcp::Refusal& refusal);

} // namespace toolsluice::gateway

#pragma once

#include "core/engine/judgement.h"
#include "core/gateway/context.h"
#include "core/gateway/outgoing.h"
#include "core/mcp/upstream/source.h"
#include "core/mcp/wire/message.h"

namespace toolsluice::gateway {

class Relay;
class ServerMonitor;

enum class OnServerEnd {
    /// The next request starts it again, with back-off, and the client's handshake is replayed.
    Restart,
    EndSession,
};

struct SessionOptions {
    QString server;
    QString grant;
    mcp::ServerSource source;
    /// From --policy: overrides the grant's and the server's.
    std::optional<QString> policyPath;
    link::Front front = link::Front::Stdio;
    OnServerEnd onServerEnd = OnServerEnd::Restart;
    /// False where the protocol has no session (modern HTTP): `session` limits then count per grant.
    bool hasOwnLimits = true;
    /// How long a call waits for the tool list that the gateway asks for when it has not seen one. With none,
    /// it asks for no list, and checks only those that the client asks for.
    std::optional<std::chrono::milliseconds> listingTimeout = std::chrono::seconds(3);
};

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
    ~Session() override;

    /// As in the log. Not a secret.
    QString id() const;

    /// Takes a message or a batch, as the client sent it.
    Receipt receive(const QByteArray& bytes, Exchange exchange = 0);
    /// For a front that has parsed the message already.
    Receipt receive(const mcp::ClientMessage& message, Exchange exchange = 0);
    /// Logs and answers a message that the front could not accept.
    void refuse(const mcp::Refusal& refusal, Exchange exchange = 0);
    /// Cancels the exchange's open requests at the server, for a client that cancels by hanging up.
    void cancel(Exchange exchange);

    /// Whether a request awaits its reply. Subscriptions, which stay open, do not count.
    bool isAwaitingReplies() const;
    /// False while the server has given no sign that it works.
    bool hasServerAnswered() const;
    /// The client will send nothing more, so the server's requests to it are answered with an error.
    void endClientInput();

    /// While true, take nothing more from the client, until serverCaughtUp().
    bool isServerBehind() const;
    /// Stops reading from the server while the client is not reading from us.
    void setClientBehind(bool isBehind);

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
    void judged(const toolsluice::gateway::Judgement& judgement);
    /// The server has ended, and every open request has been failed.
    void serverEnded(const QString& cause);
    /// The last signal, after every open request has been failed: the server ended under EndSession, or
    /// after close().
    void ended(const QString& cause);

private:
    Receipt receiveBatch(const QByteArray& bytes, Exchange exchange);
    void handleServerEnd(const QString& cause);
    void finish(const QString& cause);

    Context& m_context;
    QString m_id;
    OnServerEnd m_onServerEnd;
    std::unique_ptr<Relay> m_relay;
    std::unique_ptr<ServerMonitor> m_monitor;
    bool m_hasEnded = false;
};

/// Logs a message that a front refused before it had a session for it.
void logRefusal(Context& context, const QString& server, const QString& grant, const mcp::Refusal& refusal);

} // namespace toolsluice::gateway

#pragma once

#include "core/base/clock.h"
#include "core/gateway/session_setup.h"
#include "core/mcp/client/tool_lister.h"
#include "core/mcp/upstream/upstream.h"

#include <QHash>

namespace toolsluice::gateway {

/// A session's connection to its server, across restarts. A restarted server is sent the SessionSetup
/// again, and nothing else.
class ServerConnection : public QObject {
    Q_OBJECT

public:
    using ToolListHandler = std::function<void(const Result<std::vector<Tool>>&)>;
    using ReplyHandler = std::function<void(const mcp::ServerMessage&)>;

    /// What became of the messages that are still unanswered when the server ends.
    enum class Delivery { MaybeSent, NeverSent };

    ServerConnection(mcp::ServerSource source, Clock clock);

    /// Starts the server, unless it was started before.
    void startOnce();

    const mcp::ServerSource& source() const { return m_source; }
    bool isRunning() const { return m_upstream != nullptr; }
    bool isOutdated() const { return m_upstream && m_upstream->isOutdated(); }
    /// Why it last ended. Empty if it never has.
    const QString& endCause() const { return m_endCause; }
    bool hasAnswered() const { return m_hasAnswered; }
    /// Whether the present process has yet to answer anything.
    bool isStarting() const { return m_isStarting; }
    /// Whether it ended, or is ending, because the gateway stopped it.
    bool wasStopped() const { return m_wasStopped; }
    /// The last few kilobytes, across restarts.
    QString recentStderr() const;
    /// The credentials that the server was given, and so may repeat in an error.
    QStringList secrets();
    /// Starts the server again if it has ended, unless it keeps ending and is waiting to restart.
    Result<> ensureRunningFor(const mcp::ClientMessage& request);
    /// Starts it again at once if the client is waiting for updates, and so may send no request. A server
    /// that ends twice in a row waits for one.
    void restartForSubscriptions();
    /// Starts `source` in place of the present server, which is given time to end and is heard no more.
    /// ended() tells of that for `cause`, while isBeingReplaced().
    void replace(mcp::ServerSource source, const QString& cause);
    bool isBeingReplaced() const { return m_isBeingReplaced; }
    /// Whether a request of the gateway's own is open under this id.
    bool usesId(const mcp::RequestId& id) const { return m_ownRequests.contains(id); }

    /// Messages for a server that is not running are dropped.
    void forward(const mcp::ClientMessage& message);
    void send(const QByteArray& message);
    /// Reads the whole tool list, in the era and with the capabilities of `trigger`, the client's request
    /// that needs it. `handler` is dropped if the server ends first.
    void listTools(const mcp::ClientMessage& trigger, ToolListHandler handler);
    /// For a request whose answer must not reach the client unfiltered. Under the client's id, a server that
    /// rounds or coerces ids could make it pass for the answer to another request.
    void forwardUnderOwnId(mcp::ClientMessage request, ReplyHandler handler);
    /// False, with nothing sent, unless `clientId` names an open request of forwardUnderOwnId().
    bool cancelUnderOwnId(const mcp::RequestId& clientId, const QByteArray& cancellation);
    /// Takes back a forwarded request that still waits for a restarted server's handshake. False if none
    /// does.
    bool withdrawUnsent(const mcp::RequestId& id);

    qint64 bytesToSend() const;
    void setReadingPaused(bool isPaused);
    /// Only while it is running; ended() follows.
    void stop();

signals:
    void messageReceived(const toolsluice::mcp::ServerMessage& message);
    /// Every response of a remote server, or the error that stands for one, whoever asked.
    void remoteResponded(const toolsluice::mcp::ServerMessage& response);
    void stderrReceived(const QByteArray& bytes);
    void drained();
    void hostRefused(const toolsluice::sandbox::Refusal& refusal);
    /// `cause` is why the last process ended.
    void restarted(const QString& cause);
    void ended(const QString& cause, toolsluice::gateway::ServerConnection::Delivery delivery);

private:
    struct Waiting {
        QByteArray bytes;
        /// Of a forwarded request.
        std::optional<mcp::RequestId> id;
    };

    void launch();
    void retire(std::unique_ptr<mcp::Upstream> upstream);
    void restart(bool replaysSetup);
    void requestToolPage(const std::shared_ptr<mcp::ToolLister>& lister, const QByteArray& request,
                         const mcp::RequestId& like, ToolListHandler handler);
    mcp::RequestId awaitReply(const mcp::RequestId& like, ReplyHandler handler);
    void noteAnswer();
    void finishReplay(const mcp::ServerMessage& reply);
    void receive(mcp::ServerMessage message);
    void end(const QString& cause);

    mcp::ServerSource m_source;
    Clock m_clock;
    std::unique_ptr<mcp::Upstream> m_upstream;
    bool m_wasStarted = false;
    bool m_isReadingPaused = false;
    bool m_hasAnswered = false;
    bool m_isStarting = true;
    bool m_wasStopped = false;
    bool m_isBeingReplaced = false;
    QString m_earlierStderr;
    QStringList m_earlierSecrets;
    std::optional<QStringList> m_secretsOfSource;

    QHash<mcp::RequestId, ReplyHandler> m_ownRequests;
    QHash<mcp::RequestId, mcp::RequestId> m_ownIdsByClientId;

    SessionSetup m_setup;
    bool m_isReplaying = false;
    std::vector<Waiting> m_waitingForReplay;
    qint64 m_bytesWaiting = 0;

    /// Since the server last answered the client.
    int m_endings = 0;
    Instant m_endedAt;
    QString m_endCause;
};

} // namespace toolsluice::gateway

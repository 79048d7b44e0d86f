#pragma once

#include "core/mcp/upstream/source.h"
#include "core/mcp/wire/message.h"
#include "core/sandbox/network/refusal.h"

#include <QObject>

#include <memory>

namespace toolsluice::mcp {

/// One connection to a server, used once: start() it, and after ended() make another.
/// No method blocks or emits a signal before it returns. A slot may destroy the upstream, which ends the
/// server at once; stop() gives it time.
class Upstream : public QObject {
    Q_OBJECT

public:
    /// A failure to start arrives as ended().
    virtual void start() = 0;

    /// False while it only prepares, so that destroying it cuts no server short.
    virtual bool hasStarted() const { return true; }
    /// Whether its sandbox shows a file or folder that has since been replaced, so that only a new one will
    /// do.
    virtual bool isOutdated() const { return false; }

    /// Queues one message, at any time after start(). Line breaks in it are sent as spaces.
    virtual void send(const QByteArray& message) = 0;
    /// The same, for a message that has been parsed.
    virtual void forward(const ClientMessage& message) { send(message.bytes); }
    /// What the server has not taken yet. Stop reading from the client while this is large, until drained().
    virtual qint64 bytesToSend() const = 0;

    /// Stops reading from the server while the client is behind. Messages already read still arrive.
    virtual void setReadingPaused(bool isPaused) = 0;

    /// Asks the server to end, then forces it within a few seconds. Messages arrive until ended().
    virtual void stop() = 0;

    /// The last few kilobytes of the server's stderr, and of lines on its stdout that were not messages.
    virtual QString recentStderr() const = 0;
    /// The credentials that it has read from the secret store, and the tokens of a sign-in.
    virtual QStringList revealedSecrets() const { return {}; }

signals:
    /// A batch arrives item by item. A response over maxServerMessageBytes arrives as an error response.
    void messageReceived(const toolsluice::mcp::ServerMessage& message);
    /// What recentStderr() keeps, as it comes, for passing on.
    void stderrReceived(const QByteArray& bytes);
    /// Bytes had to be queued, and now none are.
    void drained();
    void hostRefused(const toolsluice::sandbox::Refusal& refusal);
    /// The last signal, also after stop(). `cause` is a sentence, such as "The server exited with status 1."
    void ended(const QString& cause);
};

/// Not yet started, and never null.
std::unique_ptr<Upstream> makeUpstream(const ServerSource& source);

} // namespace toolsluice::mcp

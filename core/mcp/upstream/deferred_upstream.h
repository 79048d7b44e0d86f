#pragma once

#include "core/mcp/upstream/upstream.h"

#include <functional>
#include <vector>

namespace toolsluice::mcp {

/// An upstream that has something to do before its real one can start. What it is sent meanwhile waits.
class DeferredUpstream : public Upstream {
public:
    bool hasStarted() const override { return m_upstream && m_upstream->hasStarted(); }
    bool isOutdated() const override { return m_upstream && m_upstream->isOutdated(); }
    void send(const QByteArray& message) override;
    void forward(const ClientMessage& message) override;
    qint64 bytesToSend() const override;
    void setReadingPaused(bool isPaused) override;
    void stop() override;
    QString recentStderr() const override;
    QStringList revealedSecrets() const override;

protected:
    /// `awaited` ends the sentence "The server was stopped before".
    explicit DeferredUpstream(QString awaited) : m_awaited(std::move(awaited)) {}

    /// Starts the real upstream, and from then on passes everything to it.
    void open(std::unique_ptr<Upstream> upstream);
    void end(const QString& cause);

private:
    using Call = std::function<void(Upstream&)>;

    void pass(qsizetype size, Call call);

    QString m_awaited;
    std::unique_ptr<Upstream> m_upstream;
    std::vector<Call> m_waiting;
    qint64 m_bytesWaiting = 0;
    bool m_hasEnded = false;
};

} // namespace toolsluice::mcp

#include "core/mcp/upstream/deferred_upstream.h"

#include <QTimer>

namespace toolsluice::mcp {

void DeferredUpstream::send(const QByteArray& message) {
    pass(message.size(), [message](Upstream& upstream) { upstream.send(message); });
}

void DeferredUpstream::forward(const ClientMessage& message) {
    pass(message.bytes.size(), [message](Upstream& upstream) { upstream.forward(message); });
}

qint64 DeferredUpstream::bytesToSend() const {
    return m_upstream ? m_upstream->bytesToSend() : m_bytesWaiting;
}

void DeferredUpstream::setReadingPaused(bool isPaused) {
    pass(0, [isPaused](Upstream& upstream) { upstream.setReadingPaused(isPaused); });
}

void DeferredUpstream::stop() {
    pass(0, [](Upstream& upstream) { upstream.stop(); });
    // This is long enough for an unlocked keychain, but does not wait for a password or a download.
    QTimer::singleShot(std::chrono::seconds(3), this, [this] {
        if (!m_upstream) {
            end("The server was stopped before " + m_awaited + '.');
        }
    });
}

QString DeferredUpstream::recentStderr() const {
    return m_upstream ? m_upstream->recentStderr() : QString();
}

QStringList DeferredUpstream::revealedSecrets() const {
    return m_upstream ? m_upstream->revealedSecrets() : QStringList();
}

void DeferredUpstream::pass(qsizetype size, Call call) {
    if (m_upstream) {
        call(*m_upstream);
    } else {
        m_bytesWaiting += size;
        m_waiting.push_back(std::move(call));
    }
}

void DeferredUpstream::open(std::unique_ptr<Upstream> upstream) {
    if (m_hasEnded) {
        return;
    }
    m_upstream = std::move(upstream);
    connect(m_upstream.get(), &Upstream::messageReceived, this, &Upstream::messageReceived);
    connect(m_upstream.get(), &Upstream::stderrReceived, this, &Upstream::stderrReceived);
    connect(m_upstream.get(), &Upstream::drained, this, &Upstream::drained);
    connect(m_upstream.get(), &Upstream::hostRefused, this, &Upstream::hostRefused);
    connect(m_upstream.get(), &Upstream::ended, this, &Upstream::ended);
    m_upstream->start();
    for (const Call& call : std::exchange(m_waiting, {})) {
        call(*m_upstream);
    }
    if (m_bytesWaiting > 0 && m_upstream->bytesToSend() == 0) {
        emit drained();
    }
}

void DeferredUpstream::end(const QString& cause) {
    if (!std::exchange(m_hasEnded, true)) {
        emit ended(cause);
    }
}

} // namespace toolsluice::mcp

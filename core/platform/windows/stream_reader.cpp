#include "core/platform/windows/stream_reader.h"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace toolsluice::platform {

struct StreamReader::Shared {
    Descriptor descriptor;
    std::mutex mutex;
    std::condition_variable changed;
    /// Null once it is destroyed.
    StreamReader* reader = nullptr;
    /// The block that waits to be taken. An empty one is the end.
    std::optional<QByteArray> block;
};

StreamReader::StreamReader(Descriptor descriptor) : m_shared(std::make_shared<Shared>()) {
    m_shared->descriptor = std::move(descriptor);
    m_shared->reader = this;
    std::thread([shared = m_shared] { readBlocks(*shared); }).detach();
}

StreamReader::~StreamReader() {
    const std::scoped_lock lock(m_shared->mutex);
    m_shared->reader = nullptr;
    m_shared->changed.notify_all();
    m_shared->descriptor.interrupt();
}

void StreamReader::readBlocks(Shared& shared) {
    for (bool isAtEnd = false; !isAtEnd;) {
        QByteArray block = shared.descriptor.read();
        isAtEnd = block.isEmpty();
        std::unique_lock lock(shared.mutex);
        shared.changed.wait(lock, [&] { return !shared.block || shared.reader == nullptr; });
        if (shared.reader == nullptr) {
            return;
        }
        shared.block = std::move(block);
        shared.changed.notify_all();
        shared.reader->deliverSoon();
    }
}

void StreamReader::setPaused(bool isPaused) {
    if (std::exchange(m_isPaused, isPaused) && !isPaused) {
        deliverSoon();
    }
}

QByteArray StreamReader::takeRest() {
    // Both only matter if a writer is still alive.
    constexpr qsizetype maxRestBytes = qsizetype(2) << 20;
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(1);
    QByteArray rest;
    std::unique_lock lock(m_shared->mutex);
    while (!m_hasEnded && rest.size() < maxRestBytes &&
           m_shared->changed.wait_until(lock, deadline, [&] { return m_shared->block.has_value(); })) {
        m_hasEnded = m_shared->block->isEmpty();
        rest += *std::exchange(m_shared->block, std::nullopt);
        m_shared->changed.notify_all();
    }
    m_hasEnded = true;
    return rest;
}

void StreamReader::deliverSoon() {
    QMetaObject::invokeMethod(this, &StreamReader::deliver, Qt::QueuedConnection);
}

void StreamReader::deliver() {
    std::unique_lock lock(m_shared->mutex);
    if (m_isPaused || m_hasEnded || !m_shared->block) {
        return;
    }
    const QByteArray block = *std::exchange(m_shared->block, std::nullopt);
    m_shared->changed.notify_all();
    lock.unlock();
    m_hasEnded = block.isEmpty();
    if (m_hasEnded) {
        emit ended();
    } else {
        emit received(block);
    }
}

} // namespace toolsluice::platform

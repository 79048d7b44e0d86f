#include "core/platform/windows/stream_writer.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace toolsluice::platform {

struct StreamWriter::Shared {
    Descriptor descriptor;
    std::mutex mutex;
    std::condition_variable changed;
    /// Null once it is destroyed.
    StreamWriter* writer = nullptr;
    /// Its first item is the one that is being written.
    std::deque<QByteArray> queue;
    qint64 queuedBytes = 0;
    bool isClosing = false;
    DWORD error = 0;
};

StreamWriter::StreamWriter(Descriptor descriptor) : m_shared(std::make_shared<Shared>()) {
    m_shared->descriptor = std::move(descriptor);
    m_shared->writer = this;
    std::thread([shared = m_shared] { writeQueue(*shared); }).detach();
}

StreamWriter::~StreamWriter() {
    const std::scoped_lock lock(m_shared->mutex);
    m_shared->writer = nullptr;
    m_shared->isClosing = true;
    m_shared->changed.notify_all();
    m_shared->descriptor.interrupt();
}

void StreamWriter::writeQueue(Shared& shared) {
    std::unique_lock lock(shared.mutex);
    while (shared.error == 0) {
        shared.changed.wait(lock, [&] { return !shared.queue.empty() || shared.isClosing; });
        if (shared.queue.empty() || shared.writer == nullptr) {
            break;
        }
        const QByteArray bytes = shared.queue.front();
        lock.unlock();
        const DWORD error = shared.descriptor.write(bytes);
        lock.lock();
        shared.error = error;
        shared.queue.pop_front();
        shared.queuedBytes -= bytes.size();
        shared.changed.notify_all();
        if (shared.writer != nullptr && (error != 0 || shared.queue.empty())) {
            QMetaObject::invokeMethod(shared.writer,
                                      error != 0 ? &StreamWriter::broken : &StreamWriter::drained,
                                      Qt::QueuedConnection);
        }
    }
    shared.descriptor = {};
    shared.isClosing = true;
    shared.queue.clear();
    shared.queuedBytes = 0;
}

void StreamWriter::write(const QByteArray& bytes) {
    const std::scoped_lock lock(m_shared->mutex);
    if (!m_shared->isClosing && !bytes.isEmpty()) {
        m_shared->queue.push_back(bytes);
        m_shared->queuedBytes += bytes.size();
        m_shared->changed.notify_all();
    }
}

void StreamWriter::writeLine(const QByteArray& line) {
    // A copy of a short line costs less than a second write.
    constexpr qsizetype maxCopiedBytes = 64 << 10;
    if (line.size() < maxCopiedBytes) {
        write(line + '\n');
    } else {
        write(line);
        write(QByteArrayLiteral("\n"));
    }
}

qint64 StreamWriter::bytesToWrite() const {
    const std::scoped_lock lock(m_shared->mutex);
    return m_shared->queuedBytes;
}

void StreamWriter::waitUntilWritten(std::chrono::milliseconds timeout) const {
    std::unique_lock lock(m_shared->mutex);
    m_shared->changed.wait_for(lock, timeout, [this] { return m_shared->queue.empty(); });
}

bool StreamWriter::hasReader() const {
    const std::scoped_lock lock(m_shared->mutex);
    // A write that is under way will tell by itself.
    return m_shared->descriptor.isOpen() && (!m_shared->queue.empty() || m_shared->descriptor.hasReader());
}

std::optional<Error> StreamWriter::error() const {
    const std::scoped_lock lock(m_shared->mutex);
    return writeErrorOf(m_shared->error);
}

void StreamWriter::closeWhenDrained() {
    const std::scoped_lock lock(m_shared->mutex);
    m_shared->isClosing = true;
    m_shared->changed.notify_all();
}

} // namespace toolsluice::platform

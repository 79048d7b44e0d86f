#include "core/platform/posix/stream_writer.h"

#include <sys/uio.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>

namespace toolsluice::platform {

Error lastWriteError() {
    return {"The output could not be written: " + qt_error_string(errno) + '.'};
}

StreamWriter::StreamWriter(Descriptor descriptor, Mode mode)
    : m_descriptor(std::move(descriptor)), m_notifier(QSocketNotifier::Write, this),
      m_wasBlocking(mode == Mode::MakeNonBlocking && m_descriptor.setBlocking(false)) {
    // A reader that leaves must be an error from write(), not the end of this process.
    std::signal(SIGPIPE, SIG_IGN);
    m_notifier.setSocket(m_descriptor.number());
    connect(&m_notifier, &QSocketNotifier::activated, this, &StreamWriter::handleReady);
}

StreamWriter::~StreamWriter() {
    closeNow();
}

void StreamWriter::write(const QByteArray& bytes) {
    enqueue(bytes);
    if (!m_notifier.isEnabled()) {
        flush();
    }
}

void StreamWriter::writeLine(const QByteArray& line) {
    enqueue(line);
    write(QByteArrayLiteral("\n"));
}

bool StreamWriter::hasReader() const {
    return m_descriptor.isOpen() && !waitForReaderToLeave(m_descriptor.number(), 0);
}

void StreamWriter::closeWhenDrained() {
    m_isClosing = true;
    if (m_queue.empty()) {
        closeNow();
    }
}

void StreamWriter::enqueue(const QByteArray& bytes) {
    if (!m_isClosing && !bytes.isEmpty()) {
        m_queue.push_back(bytes);
        m_queuedBytes += bytes.size();
    }
}

void StreamWriter::flush() {
    while (!m_queue.empty()) {
        std::array<iovec, 16> parts{};
        const std::size_t count = std::min(parts.size(), m_queue.size());
        for (std::size_t i = 0; i < count; ++i) {
            const QByteArrayView part = QByteArrayView(m_queue[i]).sliced(i == 0 ? m_writtenOfFirst : 0);
            parts[i] = {const_cast<char*>(part.data()), static_cast<std::size_t>(part.size())};
        }
        const ssize_t written = ::writev(m_descriptor.number(), parts.data(), static_cast<int>(count));
        if (written >= 0) {
            consume(written);
        } else if (errno == EAGAIN) {
            break;
        } else if (errno != EINTR) {
            if (errno != EPIPE && errno != ECONNRESET) {
                m_error = lastWriteError();
            }
            closeNow();
            QMetaObject::invokeMethod(this, &StreamWriter::broken, Qt::QueuedConnection);
        }
    }
    m_notifier.setEnabled(!m_queue.empty());
}

void StreamWriter::consume(qsizetype count) {
    m_queuedBytes -= count;
    m_writtenOfFirst += count;
    while (!m_queue.empty() && m_writtenOfFirst >= m_queue.front().size()) {
        m_writtenOfFirst -= m_queue.front().size();
        m_queue.pop_front();
    }
}

void StreamWriter::handleReady() {
    flush();
    if (!m_queue.empty() || !m_descriptor.isOpen()) {
        return;
    }
    if (m_isClosing) {
        closeNow();
    }
    emit drained();
}

void StreamWriter::closeNow() {
    m_notifier.setEnabled(false);
    // Another process may share the stream, and go on to use it.
    if (std::exchange(m_wasBlocking, false)) {
        m_descriptor.setBlocking(true);
    }
    m_descriptor = {};
    m_isClosing = true;
    m_queue.clear();
    m_queuedBytes = 0;
}

} // namespace toolsluice::platform

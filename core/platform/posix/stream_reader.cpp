#include "core/platform/posix/stream_reader.h"

#include <unistd.h>

#include <array>
#include <cerrno>

namespace toolsluice::platform {

namespace {

constexpr std::size_t readSize = std::size_t(64) << 10;
/// More than a pipe holds: the bound only matters if a writer is still alive.
constexpr qsizetype maxRestBytes = qsizetype(2) << 20;

} // namespace

StreamReader::StreamReader(Descriptor descriptor)
    : m_descriptor(std::move(descriptor)), m_notifier(QSocketNotifier::Read, this) {
    connect(&m_notifier, &QSocketNotifier::activated, this, &StreamReader::handleReady);
    m_notifier.setSocket(m_descriptor.number());
    m_notifier.setEnabled(true);
}

void StreamReader::setPaused(bool isPaused) {
    m_notifier.setEnabled(!isPaused && !m_hasEnded);
}

QByteArray StreamReader::takeRest() {
    m_descriptor.setBlocking(false);
    QByteArray rest;
    for (QByteArray bytes = readOnce(); !bytes.isEmpty() && rest.size() < maxRestBytes; bytes = readOnce()) {
        rest += bytes;
    }
    m_hasEnded = true;
    m_notifier.setEnabled(false);
    return rest;
}

QByteArray StreamReader::readOnce() {
    std::array<char, readSize> buffer;
    const ssize_t count = ::read(m_descriptor.number(), buffer.data(), buffer.size());
    if (count > 0) {
        return {buffer.data(), count};
    }
    m_hasEnded = count == 0 || (errno != EAGAIN && errno != EINTR);
    return {};
}

void StreamReader::handleReady() {
    const QByteArray bytes = readOnce();
    if (m_hasEnded) {
        m_notifier.setEnabled(false);
        emit ended();
    } else if (!bytes.isEmpty()) {
        emit received(bytes);
    }
}

} // namespace toolsluice::platform

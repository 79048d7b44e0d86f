#include "core/platform/error_output.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <climits>

namespace toolsluice::platform {

namespace {

constexpr int waitForReaderMs = 100;

} // namespace

// The descriptor is shared with the client, so it stays blocking. One that is ready takes PIPE_BUF bytes.
void ErrorOutput::offer(QByteArrayView bytes) {
    while (!bytes.isEmpty()) {
        pollfd request{.fd = STDERR_FILENO, .events = POLLOUT, .revents = 0};
        m_hasReaderStalled = ::poll(&request, 1, m_hasReaderStalled ? 0 : waitForReaderMs) != 1;
        const ssize_t written = m_hasReaderStalled ? 0
                                                   : ::write(STDERR_FILENO, bytes.data(),
                                                             std::min<size_t>(bytes.size(), PIPE_BUF));
        if (written <= 0) {
            return;
        }
        bytes = bytes.sliced(written);
    }
}

} // namespace toolsluice::platform

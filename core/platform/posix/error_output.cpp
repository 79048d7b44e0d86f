#include "core/platform/error_output.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <mutex>

namespace toolsluice::platform {

namespace {

constexpr int waitForReaderMs = 100;

/// Two threads that both found room for one write would otherwise leave the second blocked.
std::mutex errorOutputMutex;
bool hasReaderStalled = false;

} // namespace

// The descriptor is shared with the client, so it stays blocking. One that is ready takes PIPE_BUF bytes.
void ErrorOutput::offer(QByteArrayView bytes) {
    const std::scoped_lock lock(errorOutputMutex);
    while (!bytes.isEmpty()) {
        pollfd request{.fd = STDERR_FILENO, .events = POLLOUT, .revents = 0};
        // A closed pipe is ready too, but writing to it would raise SIGPIPE.
        hasReaderStalled =
            ::poll(&request, 1, hasReaderStalled ? 0 : waitForReaderMs) != 1 || request.revents != POLLOUT;
        const ssize_t written =
            hasReaderStalled ? 0
                             : ::write(STDERR_FILENO, bytes.data(), std::min<size_t>(bytes.size(), PIPE_BUF));
        if (written <= 0) {
            return;
        }
        bytes = bytes.sliced(written);
    }
}

} // namespace toolsluice::platform

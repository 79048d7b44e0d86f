#include "core/platform/posix/descriptor.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace toolsluice::platform {

Result<Pipe> makePipe() {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) {
        return failure("Cannot create a pipe: " + qt_error_string(errno) + '.');
    }
    return Pipe{Descriptor(ends[0]), Descriptor(ends[1])};
}

bool waitForRoom(int descriptor, int timeoutMs) {
    pollfd request{.fd = descriptor, .events = POLLOUT};
    // A closed pipe is ready too.
    return ::poll(&request, 1, timeoutMs) == 1 && request.revents == POLLOUT;
}

bool waitForReaderToLeave(int descriptor, int timeoutMs, int stop) {
    std::array<pollfd, 2> ends{{{.fd = descriptor}, {.fd = stop, .events = POLLIN}}};
    while (::poll(ends.data(), ends.size(), timeoutMs) < 0 && errno == EINTR && timeoutMs < 0) {
    }
    return ends[0].revents != 0;
}

} // namespace toolsluice::platform

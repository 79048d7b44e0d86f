// Here poll() fails on a terminal, and reports nothing for a descriptor that asks for no event.

#include "core/platform/posix/descriptor.h"

#include <QDeadlineTimer>

#include <fcntl.h>
#include <sys/event.h>
#include <sys/select.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace toolsluice::platform {

Result<Pipe> makePipe() {
    std::array<int, 2> ends{};
    if (::pipe(ends.data()) != 0) {
        return failure("Cannot create a pipe: " + qt_error_string(errno) + '.');
    }
    for (const int end : ends) {
        ::fcntl(end, F_SETFD, FD_CLOEXEC);
    }
    return Pipe{Descriptor(ends[0]), Descriptor(ends[1])};
}

bool waitForRoom(int descriptor, int timeoutMs) {
    fd_set writable;
    FD_ZERO(&writable);
    FD_SET(descriptor, &writable);
    timeval timeout{.tv_sec = timeoutMs / 1000, .tv_usec = timeoutMs % 1000 * 1000};
    return ::select(descriptor + 1, nullptr, &writable, nullptr, &timeout) == 1 &&
           !waitForReaderToLeave(descriptor, 0);
}

bool waitForReaderToLeave(int descriptor, int timeoutMs, int stop) {
    const Descriptor queue(::kqueue());
    const auto watch = [&](int watched, short filter) {
        struct kevent change {};
        EV_SET(&change, watched, filter, EV_ADD | EV_CLEAR, 0, 0, nullptr);
        return ::kevent(queue.number(), &change, 1, nullptr, 0, nullptr) == 0;
    };
    // A pipe that has lost its reader may refuse to be watched.
    if (!watch(descriptor, EVFILT_WRITE) && errno == EPIPE) {
        return true;
    }
    if (!queue.isOpen() || (stop >= 0 && !watch(stop, EVFILT_READ))) {
        return false;
    }
    const QDeadlineTimer deadline(timeoutMs);
    do {
        const qint64 leftMs = deadline.remainingTime();
        const timespec timeout{.tv_sec = leftMs / 1000, .tv_nsec = leftMs % 1000 * 1'000'000};
        struct kevent event {};
        const int count = ::kevent(queue.number(), nullptr, 0, &event, 1, leftMs < 0 ? nullptr : &timeout);
        if ((count < 0 && errno != EINTR) || (count == 1 && event.filter == EVFILT_READ)) {
            return false;
        }
        if (count == 1 && (event.flags & EV_EOF) != 0) {
            return true;
        }
    } while (!deadline.hasExpired());
    return false;
}

} // namespace toolsluice::platform

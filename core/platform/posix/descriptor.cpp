#include "core/platform/posix/descriptor.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace toolsluice::platform {

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
    const Descriptor replaced(std::exchange(m_number, std::exchange(other.m_number, -1)));
    return *this;
}

Descriptor::~Descriptor() {
    if (isOpen()) {
        ::close(m_number);
    }
}

bool Descriptor::setBlocking(bool isBlocking) const {
    const int flags = ::fcntl(m_number, F_GETFL);
    ::fcntl(m_number, F_SETFL, isBlocking ? flags & ~O_NONBLOCK : flags | O_NONBLOCK);
    return (flags & O_NONBLOCK) == 0;
}

Result<Pipe> makePipe() {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) {
        return failure("Cannot create a pipe: " + qt_error_string(errno) + '.');
    }
    return Pipe{Descriptor(ends[0]), Descriptor(ends[1])};
}

} // namespace toolsluice::platform

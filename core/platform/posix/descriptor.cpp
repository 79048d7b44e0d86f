#include "core/platform/posix/descriptor.h"

#include <fcntl.h>
#include <unistd.h>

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

} // namespace toolsluice::platform

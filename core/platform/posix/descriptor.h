#pragma once

#include "core/base/result.h"

#include <utility>

namespace toolsluice::platform {

/// Owns a file descriptor.
class Descriptor {
public:
    Descriptor() = default;
    explicit Descriptor(int number) : m_number(number) {}
    Descriptor(Descriptor&& other) noexcept : m_number(std::exchange(other.m_number, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept;
    ~Descriptor();

    int number() const { return m_number; }
    /// The caller must close it.
    int release() { return std::exchange(m_number, -1); }
    bool isOpen() const { return m_number >= 0; }

    /// Returns whether it was blocking before. The mode is shared with every duplicate, in any process.
    bool setBlocking(bool isBlocking) const;

private:
    int m_number = -1;
};

struct Pipe {
    Descriptor readEnd;
    Descriptor writeEnd;
};

// Linux and macOS each have their own of these.

/// Both ends block, and close on exec.
Result<Pipe> makePipe();

/// Whether a write of PIPE_BUF bytes would neither block nor raise SIGPIPE.
bool waitForRoom(int descriptor, int timeoutMs);

/// Whether nobody has the other end open. A negative timeout is none. The wait also ends once `stop` can be
/// read.
bool waitForReaderToLeave(int descriptor, int timeoutMs, int stop = -1);

} // namespace toolsluice::platform

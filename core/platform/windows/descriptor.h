#pragma once

#include "core/base/result.h"
#include "core/base/windows/win32.h"

#include <functional>
#include <optional>

namespace toolsluice::platform {

/// One end of a pipe, a file or a console. Windows cannot wait for one to be ready, so these calls block.
class Descriptor : public win32::Handle {
public:
    using Handle::Handle;

    /// Empty at the end.
    QByteArray read() const;
    /// Returns the system's error, or 0.
    DWORD write(QByteArrayView bytes) const;
    /// Makes a read or a write that waits on another thread fail.
    void interrupt() const;
    /// False for a pipe whose other end is closed. No write may be under way.
    bool hasReader() const;
    bool isConsole() const;

private:
    DWORD transfer(DWORD& count, const std::function<BOOL(OVERLAPPED*)>& start) const;
};

/// For the error of a write. Nothing if the reader has simply gone.
std::optional<Error> writeErrorOf(DWORD code);

struct Pipe {
    Descriptor readEnd;
    Descriptor writeEnd;
};

/// No child inherits either end.
Result<Pipe> makePipe();

} // namespace toolsluice::platform

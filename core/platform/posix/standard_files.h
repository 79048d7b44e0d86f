#pragma once

#include "core/platform/posix/stream_reader.h"
#include "core/platform/posix/stream_writer.h"

#include <QFuture>

#include <functional>

namespace toolsluice::platform {

std::unique_ptr<StreamReader> openStandardInput();
std::unique_ptr<StreamWriter> openStandardOutput();

/// Calls a function, on another thread, once nobody reads stdout. Otherwise only the next write would tell,
/// and Qt's notifiers cannot wait for this alone.
class OutputWatch {
public:
    explicit OutputWatch(std::function<void()> onClosed);
    ~OutputWatch();

private:
    /// Closing it ends the watch.
    Descriptor m_stopPipe;
    QFuture<void> m_watch;
};

} // namespace toolsluice::platform

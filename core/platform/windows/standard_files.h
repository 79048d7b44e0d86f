#pragma once

#include "core/platform/windows/stream_reader.h"
#include "core/platform/windows/stream_writer.h"

namespace toolsluice::platform {

std::unique_ptr<StreamReader> openStandardInput();
std::unique_ptr<StreamWriter> openStandardOutput();

/// Windows has no event for a reader that leaves, so only the next write tells.
class OutputWatch {
public:
    explicit OutputWatch(const std::function<void()>& /*onClosed*/) {}
};

} // namespace toolsluice::platform

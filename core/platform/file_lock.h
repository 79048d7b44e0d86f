#pragma once

#include "core/base/result.h"

#include <chrono>

class QFile;

namespace toolsluice::platform {

/// Opens `file` and waits to be the one holder of its lock, which lasts until it closes.
/// Not QLockFile: the system frees this lock when its holder is killed.
Result<> lockExclusively(QFile& file, std::chrono::seconds timeout = std::chrono::seconds(20));

} // namespace toolsluice::platform

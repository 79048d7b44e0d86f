#pragma once

#include <chrono>
#include <functional>

class QDateTime;

namespace toolsluice {

using Duration = std::chrono::microseconds;
using Instant = std::chrono::sys_time<Duration>;

/// Whatever needs the time takes a Clock, so that tests can move it.
using Clock = std::function<Instant()>;

inline Instant systemTime() {
    return std::chrono::time_point_cast<Duration>(std::chrono::system_clock::now());
}

QDateTime localTime(Instant time);

} // namespace toolsluice

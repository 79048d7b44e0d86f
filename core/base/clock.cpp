#include "core/base/clock.h"

#include <QDateTime>

namespace toolsluice {

QDateTime localTime(Instant time) {
    return QDateTime::fromMSecsSinceEpoch(
        std::chrono::floor<std::chrono::milliseconds>(time.time_since_epoch()).count());
}

} // namespace toolsluice

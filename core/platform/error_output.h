#pragma once

#include <QByteArrayView>

namespace toolsluice::platform {

/// This process's stderr, for text that may be lost. Many clients never read it, and must not stall us.
class ErrorOutput {
public:
    /// Waits briefly for a slow reader, and not at all for one that has stalled. What finds no room is
    /// dropped. Any thread may call it.
    void offer(QByteArrayView bytes);
};

} // namespace toolsluice::platform

#pragma once

#include "core/link/notices.h"

#include <QHash>

#include <deque>

namespace toolsluice::gui {

/// The latest blocked calls, one for each client and tool, and which of them deserve a notice.
class RecentBlocks {
public:
    static constexpr std::size_t capacity = 5;
    /// A client that keeps trying a tool raises no new notice until it has stopped for this long.
    static constexpr auto loopPause = std::chrono::minutes(1);
    static constexpr auto gapBetweenNotices = std::chrono::seconds(10);

    /// Returns whether to show a notice.
    bool add(link::BlockedCall call, Instant now);
    /// Newest first; each one's `count` covers its repeats.
    const std::deque<link::BlockedCall>& calls() const { return m_calls; }

private:
    bool deservesNotice(const QStringList& source, Instant now);

    std::deque<link::BlockedCall> m_calls;
    /// When each source that has had its notice was last blocked.
    QHash<QStringList, Instant> m_announced;
    Instant m_lastNotice;
};

} // namespace toolsluice::gui

#include "gui/shell/recent_blocks.h"

namespace toolsluice::gui {

namespace {

QStringList sourceOfBlock(const link::BlockedCall& call) {
    return {call.server, call.grant, call.tool};
}

} // namespace

bool RecentBlocks::add(link::BlockedCall call, Instant now) {
    const QStringList source = sourceOfBlock(call);
    if (const auto earlier = std::ranges::find(m_calls, source, sourceOfBlock); earlier != m_calls.end()) {
        call.count += earlier->count;
        m_calls.erase(earlier);
    }
    m_calls.push_front(std::move(call));
    m_calls.resize(std::min(m_calls.size(), capacity));
    return deservesNotice(source, now);
}

bool RecentBlocks::deservesNotice(const QStringList& source, Instant now) {
    // Distances, since the clock may be set back.
    const auto since = [now](Instant then) { return std::chrono::abs(now - then); };
    m_announced.removeIf(
        [&](QHash<QStringList, Instant>::iterator entry) { return since(*entry) >= loopPause; });
    const bool isLooping = m_announced.contains(source);
    if (!isLooping && since(m_lastNotice) < gapBetweenNotices) {
        return false;
    }
    m_announced.insert(source, now);
    m_lastNotice = isLooping ? m_lastNotice : now;
    return !isLooping;
}

} // namespace toolsluice::gui

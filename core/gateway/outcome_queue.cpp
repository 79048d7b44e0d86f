#include "core/gateway/outcome_queue.h"

namespace toolsluice::gateway {

namespace {

constexpr std::chrono::milliseconds outcomeGatheringTime(5);

} // namespace

OutcomeQueue::OutcomeQueue(store::Database& database, Listener onWrite)
    : m_database(database), m_onWrite(std::move(onWrite)) {
    m_timer.setSingleShot(true);
    m_timer.setInterval(outcomeGatheringTime);
    m_timer.callOnTimeout([this] { flush(); });
}

void OutcomeQueue::add(const store::CallEnd& end) {
    m_ends.push_back(end);
    if (!m_timer.isActive()) {
        m_timer.start();
    }
}

void OutcomeQueue::flush() {
    m_timer.stop();
    if (!m_ends.empty()) {
        m_onWrite(store::recordOutcomes(m_database, std::exchange(m_ends, {})));
    }
}

} // namespace toolsluice::gateway

#include "gui/state/passes.h"

#include "gui/state/workspace.h"

namespace toolsluice::gui {

Passes::Passes(Workspace& workspace) : m_workspace(workspace) {
    m_nextEnd.setSingleShot(true);
    m_nextEnd.setTimerType(Qt::PreciseTimer);
    connect(&m_nextEnd, &QTimer::timeout, this, &Passes::refresh);
    connect(&workspace.link(), &link::AppListener::logChanged, this, &Passes::refresh);
    connect(&workspace.queues(), &WorkQueues::edited, this, &Passes::refresh);
    refresh();
}

/// One reading at a time, so that a stream of calls queues no work.
void Passes::refresh() {
    m_isStale = std::exchange(m_isReading, true);
    if (!m_isStale) {
        m_workspace.log().readPasses({this, [this](const auto& passes) { take(passes); }});
    }
}

void Passes::take(const std::vector<store::StandingPass>& passes) {
    m_isReading = false;
    m_nextEnd.stop();
    if (!passes.empty()) {
        const Duration left = std::clamp<Duration>(passes.front().expiry - m_workspace.now(),
                                                   Duration::zero(), store::passTime);
        m_nextEnd.start(std::chrono::ceil<std::chrono::milliseconds>(left));
    }
    if (std::exchange(m_passes, passes) != passes) {
        emit changed();
    }
    if (m_isStale) {
        refresh();
    }
}

} // namespace toolsluice::gui

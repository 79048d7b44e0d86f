#include "gui/pages/activity/log_overview.h"

#include "gui/state/workspace.h"

#include <QElapsedTimer>

namespace toolsluice::gui {

namespace {

constexpr qint64 shortestBackoffMs = 250;
constexpr qint64 backoffPerCountTime = 4;

} // namespace

LogOverview::LogOverview(Workspace& workspace, QObject* parent) : QObject(parent), m_workspace(workspace) {
    m_backoff.setSingleShot(true);
    m_nextBar.setSingleShot(true);
    m_nextBar.setTimerType(Qt::PreciseTimer);
    connect(&m_backoff, &QTimer::timeout, this, &LogOverview::advance);
    connect(&m_nextBar, &QTimer::timeout, this, &LogOverview::markStale);
    connect(&workspace.link(), &link::AppListener::logChanged, this, &LogOverview::markStale);
}

void LogOverview::load(store::LogFilter filter, std::optional<TimeSpan> span) {
    m_count.cancel();
    m_filter = std::move(filter);
    m_filter.result = store::ResultFilter::All;
    m_span = std::move(span);
    m_isUrgent = true;
    markStale();
}

void LogOverview::forgetNames() {
    m_mayHaveLostNames = true;
}

void LogOverview::setActive(bool isActive) {
    m_isActive = isActive;
    m_backoff.stop();
    m_nextBar.stop();
    // Gateways prune the log without notifying the app.
    forgetNames();
    markStale();
}

void LogOverview::markStale() {
    m_isStale = true;
    advance();
}

void LogOverview::advance() {
    if (!m_isActive || !m_isStale || m_isReading || (m_backoff.isActive() && !m_isUrgent)) {
        return;
    }
    m_isStale = false;
    m_isUrgent = false;
    m_isReading = true;
    QElapsedTimer reading;
    reading.start();
    const store::StopCheck isCancelled = m_count.check();
    const auto takeCounts = [this, isCancelled](const Histogram& histogram) {
        if (!isCancelled()) {
            scheduleNextBar(histogram);
            emit counted(histogram);
        }
    };
    m_workspace.log().count(m_filter, m_span, isCancelled, {this, takeCounts});

    const auto takeNames = [this, reading](const store::LoggedNames& names) {
        m_isReading = false;
        m_names = names;
        if (m_isActive) {
            m_backoff.start(int(std::max(shortestBackoffMs, reading.elapsed() * backoffPerCountTime)));
        }
        emit namesListed(m_names);
        advance();
    };
    m_workspace.log().readNames(std::exchange(m_mayHaveLostNames, false) ? store::LoggedNames() : m_names,
                                {this, takeNames});
}

void LogOverview::scheduleNextBar(const Histogram& histogram) {
    if (m_isActive && !histogram.span.label.isEmpty()) {
        const Duration untilNextBar = histogram.barStart(histogram.span.barCount) - m_workspace.now();
        m_nextBar.start(std::chrono::ceil<std::chrono::milliseconds>(
            std::clamp(untilNextBar, Duration::zero(), histogram.span.barLength)));
    }
}

} // namespace toolsluice::gui

#include "gui/pages/activity/log_overview.h"

#include "gui/pages/activity/call_wording.h"
#include "gui/state/workspace.h"

#include <QElapsedTimer>

namespace toolsluice::gui {

namespace {

constexpr qint64 shortestRestMs = 250;
constexpr qint64 restPerCountTime = 4;

/// An error leaves it empty: the list beside the chart reports the cause.
Histogram countFirstBusySpan(store::Database& database, const store::LogFilter& filter,
                             const std::vector<TimeSpan>& spans, Instant now,
                             const store::StopCheck& isStopped) {
    Histogram histogram;
    for (const TimeSpan& span : spans) {
        const Instant start = span.start(now);
        auto bars = store::countLogByTime(database, filter, start, span.barLength, span.barCount, isStopped);
        histogram = {span, start, bars.value_or(std::vector<store::LogCounts>())};
        if (histogram.total().calls > 0 || isStopped()) {
            break;
        }
    }
    return histogram;
}

} // namespace

Instant TimeSpan::start(Instant now) const {
    const std::chrono::seconds offset(localTime(now).offsetFromUtc());
    return now - (now + offset).time_since_epoch() % barLength - (barCount - 1) * barLength;
}

std::vector<TimeSpan> timeSpans() {
    return {{LogOverview::tr("Last hour"), std::chrono::minutes(1), 60},
            {LogOverview::tr("Last 24 hours"), std::chrono::minutes(30), 48},
            {LogOverview::tr("Last 7 days"), std::chrono::hours(3), 56},
            {LogOverview::tr("Last 30 days"), std::chrono::hours(12), 60}};
}

store::LogCounts Histogram::total() const {
    store::LogCounts sum;
    for (const store::LogCounts& bar : bars) {
        sum.calls += bar.calls;
        sum.blocked += bar.blocked;
    }
    return sum;
}

LogOverview::LogOverview(Workspace& workspace, QObject* parent)
    : QObject(parent), m_clock(workspace.clock()), m_reader(workspace.home()) {
    m_rest.setSingleShot(true);
    m_nextBar.setSingleShot(true);
    m_nextBar.setTimerType(Qt::PreciseTimer);
    connect(&m_rest, &QTimer::timeout, this, &LogOverview::advance);
    connect(&m_nextBar, &QTimer::timeout, this, &LogOverview::markStale);
    connect(&workspace.link(), &link::AppListener::logChanged, this, &LogOverview::markStale);
}

LogOverview::~LogOverview() {
    ++m_generation;
}

void LogOverview::load(store::LogFilter filter, std::optional<TimeSpan> span) {
    ++m_generation;
    m_filter = std::move(filter);
    m_filter.result = store::ResultFilter::All;
    m_spans = span ? std::vector{*span} : timeSpans();
    m_isAwaited = true;
    markStale();
}

void LogOverview::forgetNames() {
    m_mayHaveLostNames = true;
}

void LogOverview::setActive(bool isActive) {
    m_isActive = isActive;
    m_rest.stop();
    m_nextBar.stop();
    // Gateways prune the log without a word.
    forgetNames();
    markStale();
}

void LogOverview::markStale() {
    m_isStale = true;
    advance();
}

void LogOverview::advance() {
    if (!m_isActive || !m_isStale || m_isReading || (m_rest.isActive() && !m_isAwaited)) {
        return;
    }
    m_isStale = false;
    m_isAwaited = false;
    m_isReading = true;
    QElapsedTimer reading;
    reading.start();
    const auto isOvertaken = [this, generation = m_generation.load()] { return generation != m_generation; };
    const auto count = [filter = m_filter, spans = m_spans, now = m_clock(),
                        isOvertaken](store::Database& database) {
        return countFirstBusySpan(database, filter, spans, now, isOvertaken);
    };
    m_reader.run(this, count, [this, isOvertaken](const Histogram& histogram) {
        if (!isOvertaken()) {
            scheduleNextBar(histogram);
            emit counted(histogram);
        }
    });
    const auto list = [known = std::exchange(m_mayHaveLostNames, false) ? store::LoggedNames() : m_names](
                          store::Database& database) {
        return store::loggedNames(database, known).value_or(store::LoggedNames());
    };
    m_reader.run(this, list, [this, reading](store::LoggedNames names) {
        m_isReading = false;
        m_names = std::move(names);
        if (m_isActive) {
            m_rest.start(int(std::max(shortestRestMs, reading.elapsed() * restPerCountTime)));
        }
        emit namesListed(m_names);
        advance();
    });
}

void LogOverview::scheduleNextBar(const Histogram& histogram) {
    if (m_isActive) {
        const Duration untilNextBar = histogram.barStart(histogram.span.barCount) - m_clock();
        m_nextBar.start(std::chrono::ceil<std::chrono::milliseconds>(
            std::clamp(untilNextBar, Duration::zero(), histogram.span.barLength)));
    }
}

} // namespace toolsluice::gui

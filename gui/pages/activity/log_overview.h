#pragma once

#include "core/store/log/log_query.h"
#include "gui/state/store_thread.h"

#include <QTimer>

#include <atomic>

namespace toolsluice::gui {

class Workspace;

/// A stretch of time that ends now, cut into a chart's bars.
struct TimeSpan {
    QString label;
    Duration barLength;
    int barCount = 0;

    /// Bars start on the local clock's whole minutes or hours, and the last holds `now`.
    Instant start(Instant now) const;
};

/// Shortest first.
std::vector<TimeSpan> timeSpans();

struct Histogram {
    TimeSpan span;
    Instant start;
    std::vector<store::LogCounts> bars;

    Instant barStart(int bar) const { return start + bar * span.barLength; }
    store::LogCounts total() const;
};

/// Counts the calls for the chart and lists the names for the filters, on a thread of its own. That can take
/// long in a large log, so it rests between counts for longer than they take.
class LogOverview : public QObject {
    Q_OBJECT

public:
    LogOverview(Workspace& workspace, QObject* parent);
    ~LogOverview() override;

    /// With no span, the shortest that holds a call. The filter's result and times are left aside.
    void load(store::LogFilter filter, std::optional<TimeSpan> span);
    /// For after rows were deleted: new names are noticed by themselves, but not those that have gone.
    void forgetNames();
    /// Nothing is counted while the chart is out of sight.
    void setActive(bool isActive);

signals:
    void counted(const toolsluice::gui::Histogram& histogram);
    void namesListed(const toolsluice::store::LoggedNames& names);

private:
    void markStale();
    void advance();
    void scheduleNextBar(const Histogram& histogram);

    Clock m_clock;
    /// Rises with each load. The reader looks at it, to give up a count that nobody waits for.
    std::atomic<int> m_generation = 0;
    StoreThread m_reader;
    store::LoggedNames m_names;
    store::LogFilter m_filter;
    std::vector<TimeSpan> m_spans = timeSpans();
    QTimer m_rest;
    QTimer m_nextBar;
    bool m_isActive = false;
    bool m_isReading = false;
    bool m_isStale = true;
    bool m_isAwaited = false;
    bool m_mayHaveLostNames = false;
};

} // namespace toolsluice::gui

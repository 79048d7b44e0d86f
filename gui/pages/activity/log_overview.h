#pragma once

#include "gui/state/commands/log_commands.h"

#include <QTimer>

namespace toolsluice::gui {

class Workspace;

/// Counts the calls for the chart and lists the names for the filters. That can take long in a large log, so
/// the pause between counts is longer than a count.
class LogOverview : public QObject {
    Q_OBJECT

public:
    LogOverview(Workspace& workspace, QObject* parent);

    /// With no span, the chart fits the calls. The filter's result and times are ignored.
    void load(store::LogFilter filter, std::optional<TimeSpan> span);
    /// Call it after rows were deleted. New names are noticed without it, but names that have gone are not.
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

    Workspace& m_workspace;
    /// Each load cancels the count before it, which nobody waits for any more.
    Cancellation m_count;
    store::LoggedNames m_names;
    store::LogFilter m_filter;
    std::optional<TimeSpan> m_span;
    QTimer m_backoff;
    QTimer m_nextBar;
    bool m_isActive = false;
    bool m_isReading = false;
    bool m_isStale = true;
    bool m_isUrgent = false;
    bool m_mayHaveLostNames = false;
};

} // namespace toolsluice::gui

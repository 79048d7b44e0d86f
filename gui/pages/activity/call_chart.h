#pragma once

#include "gui/state/commands/log_commands.h"

#include <QWidget>

namespace toolsluice::gui {

struct TimeRange {
    Instant since;
    Instant until;

    bool operator==(const TimeRange&) const = default;
};

/// Calls over time, with the blocked ones hatched on top of each bar. A click or Space picks a bar.
class CallChart : public QWidget {
    Q_OBJECT

public:
    explicit CallChart(Clock clock, QWidget* parent = nullptr);

    void setHistogram(Histogram histogram);
    const Histogram& histogram() const { return m_histogram; }
    const std::optional<TimeRange>& picked() const { return m_picked; }
    /// Emits nothing.
    void clearPick();
    /// The bar's whole column.
    QRect barRect(int bar) const;

signals:
    void pickChanged();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    int barCount() const { return int(m_histogram.bars.size()); }
    qint64 mostCalls() const;
    /// Where the bars are, between the axes.
    QRect plotRect() const;
    void paintAxes(QPainter& painter) const;
    int barAt(QPoint point) const;
    TimeRange rangeOf(int bar) const;
    QString describeBar(int bar) const;
    void pointAt(int bar);
    void togglePick(int bar);
    void paintBar(QPainter& painter, int bar, qint64 mostCalls) const;

    Clock m_clock;
    Histogram m_histogram;
    std::optional<TimeRange> m_picked;
    /// The bar under the pointer or reached with the arrow keys, or -1.
    int m_pointedBar = -1;
};

} // namespace toolsluice::gui

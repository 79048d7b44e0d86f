#pragma once

#include "gui/state/commands/log_commands.h"

#include <QAbstractButton>

namespace toolsluice::gui {

/// A card with the calls since midnight by hour, their totals and an axis. The whole is one button.
class TodayChart : public QAbstractButton {
    Q_OBJECT

public:
    TodayChart();

    void setCalls(const Result<Histogram>& calls);
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return sizeHint(); }

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    int barCount() const { return int(m_calls.bars.size()); }
    /// The first hours of a day would otherwise be as wide as the card.
    int placeCount() const { return std::max(barCount(), 12); }
    QRect plotRect() const;
    QRect barRect(int bar) const;
    void paintHeading(QPainter& painter) const;
    void paintAxis(QPainter& painter) const;

    Histogram m_calls;
    /// Stands in for the bars while there are none.
    QString m_note;
};

} // namespace toolsluice::gui

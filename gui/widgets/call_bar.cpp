#include "gui/widgets/call_bar.h"

#include "gui/widgets/theme.h"

#include <QPainter>

namespace toolsluice::gui {

void fillAsBlocked(QPainter& painter, const QRect& area) {
    painter.fillRect(area, theme().chartBlocks);
    painter.fillRect(area, QBrush(theme().red.border, Qt::BDiagPattern));
}

void paintCallBar(QPainter& painter, const QRect& column, qint64 calls, qint64 blocked, qint64 mostCalls) {
    const auto heightOf = [&](qint64 count) {
        // One call among thousands still shows.
        constexpr int lowest = 3;
        return count == 0 ? 0 : std::max(lowest, int(count * (column.height() - lowest) / mostCalls));
    };
    const int allowedHeight = heightOf(calls - blocked);
    const int top = column.bottom() + 1 - allowedHeight;
    painter.fillRect(column.left(), top, column.width(), allowedHeight, theme().chartCalls);
    fillAsBlocked(painter, {column.left(), top - heightOf(blocked), column.width(), heightOf(blocked)});
}

} // namespace toolsluice::gui

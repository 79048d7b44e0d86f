#include "gui/widgets/call_bar.h"

#include "gui/widgets/theme.h"

#include <QPainter>

namespace toolsluice::gui {

void fillAsBlocked(QPainter& painter, const QRect& area) {
    painter.fillRect(area, theme().chartBlocks);
    painter.fillRect(area, QBrush(theme().red.border, Qt::BDiagPattern));
}

void paintCallBar(QPainter& painter, const QRect& column, qint64 allowed, qint64 blocked, qint64 mostCalls) {
    const auto heightOf = [&](qint64 count) {
        // One call among thousands still shows.
        constexpr int lowest = 3;
        return count == 0 ? 0 : std::max(lowest, int(count * (column.height() - lowest) / mostCalls));
    };
    const int allowedHeight = heightOf(allowed);
    const int top = column.bottom() + 1 - allowedHeight;
    painter.fillRect(column.left(), top, column.width(), allowedHeight, theme().chartCalls);
    fillAsBlocked(painter, {column.left(), top - heightOf(blocked), column.width(), heightOf(blocked)});
}

int paintCallLegend(QPainter& painter, QRect line, const QString& allowed, const QString& blocked) {
    // Draws one entry from the right, and returns the place of its swatch.
    const auto addEntry = [&](const QString& words) {
        constexpr int side = 10;
        painter.drawText(line, Qt::AlignRight | Qt::AlignVCenter, words);
        const int left = line.right() - painter.fontMetrics().horizontalAdvance(words) - side - 4;
        line.setRight(left - 12);
        return QRect(left, line.center().y() - side / 2 + 1, side, side);
    };
    fillAsBlocked(painter, addEntry(blocked));
    painter.fillRect(addEntry(allowed), theme().chartCalls);
    return line.right();
}

} // namespace toolsluice::gui

#pragma once

#include <QRect>

class QPainter;

// How every chart draws calls.
namespace toolsluice::gui {

/// Hatched, so that colour is not all that tells blocked calls from allowed ones.
void fillAsBlocked(QPainter& painter, const QRect& area);

/// A bar at the foot of `column`, with the blocked calls on top. `mostCalls` would fill the column.
void paintCallBar(QPainter& painter, const QRect& column, qint64 allowed, qint64 blocked, qint64 mostCalls);

/// Names both kinds of bar, at the right end of `line`, in the painter's font and pen. Returns where
/// it begins.
int paintCallLegend(QPainter& painter, QRect line, const QString& allowed, const QString& blocked);

} // namespace toolsluice::gui

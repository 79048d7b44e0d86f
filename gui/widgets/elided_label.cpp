#include "gui/widgets/elided_label.h"

#include <QHelpEvent>
#include <QStylePainter>
#include <QToolTip>

namespace toolsluice::gui {

ElidedLabel::ElidedLabel(TextStyle style, Qt::TextElideMode mode, QWidget* parent)
    : QLabel(parent), m_mode(mode) {
    setTextStyle(this, style);
}

QSize ElidedLabel::minimumSizeHint() const {
    return {std::min(sizeHint().width(), 6 * fontMetrics().averageCharWidth()), sizeHint().height()};
}

bool ElidedLabel::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip && sizeHint().width() > width()) {
        QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(), plainToolTip(text()), this);
        return true;
    }
    return QLabel::event(event);
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/) {
    const QRect area = contentsRect();
    const bool fits = fontMetrics().horizontalAdvance(text()) <= area.width();
    QStylePainter(this).drawItemText(area, static_cast<int>(alignment()), palette(), isEnabled(),
                                     fits ? text() : fontMetrics().elidedText(text(), m_mode, area.width()),
                                     foregroundRole());
}

} // namespace toolsluice::gui

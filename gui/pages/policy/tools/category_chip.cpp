#include "gui/pages/policy/tools/category_chip.h"

#include "gui/widgets/risk_badge.h"

#include <QPainter>

namespace toolsluice::gui {

namespace {

/// Room around the badge for its ring.
constexpr QMargins chipRing(2, 2, 2, 2);

} // namespace

CategoryChip::CategoryChip(risk::Category category, QWidget* parent)
    : QAbstractButton(parent), m_category(category) {
    setObjectName("filter" + risk::nameOf(category));
    setAccessibleName(tr("Show only %1 tools").arg(categoryLabel(category)));
    setToolTip(accessibleName());
    setCheckable(true);
    setFocusPolicy(Qt::TabFocus);
    setCursor(Qt::PointingHandCursor);
}

void CategoryChip::setCount(qsizetype count) {
    setText(QString::number(count) + ' ' + categoryLabel(m_category));
    setChecked(isChecked() && count > 0);
    setVisible(count > 0);
}

QSize CategoryChip::sizeHint() const {
    return badgeSize(text()).grownBy(chipRing);
}

void CategoryChip::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    paintBadge(painter, rect().marginsRemoved(chipRing), m_category, text());
    if (isChecked() || hasFocus()) {
        const QRectF ring = QRectF(rect()).adjusted(1.5, 1.5, -1.5, -1.5);
        const QColor color = hasFocus() ? theme().focus() : theme().colors(toneOf(m_category)).text;
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(color, 1.6, isChecked() ? Qt::SolidLine : Qt::DotLine));
        painter.drawRoundedRect(ring, ring.height() / 2, ring.height() / 2);
    }
}

} // namespace toolsluice::gui

#include "gui/shell/nav_button.h"

#include "gui/widgets/theme.h"

#include <QPainter>

namespace toolsluice::gui {

NavButton::NavButton(QString name, const QString& objectName, QWidget* parent)
    : QAbstractButton(parent), m_name(std::move(name)) {
    setObjectName(objectName);
    setAccessibleName(m_name);
    setCheckable(true);
    setFocusPolicy(Qt::TabFocus);
    setAttribute(Qt::WA_Hover);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

void NavButton::setStatus(const QString& status) {
    m_status = status;
    setAccessibleDescription(status);
    update();
}

QSize NavButton::sizeHint() const {
    return {0, fontMetrics().height() + 14};
}

void NavButton::paintEvent(QPaintEvent* /*event*/) {
    constexpr int padding = 8;
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(hasFocus() ? QPen(theme().focus(), 2) : QPen(Qt::NoPen));
    painter.setBrush(isChecked() ? theme().blue.fill : underMouse() ? theme().line : QColor(Qt::transparent));
    painter.drawRoundedRect(QRectF(rect()).adjusted(1, 1, -1, -1), 6, 6);

    QRect area = rect().adjusted(padding, 0, -padding, 0);
    painter.setFont(smallFont());
    painter.setPen(isChecked() ? theme().text : theme().muted);
    painter.drawText(area, Qt::AlignRight | Qt::AlignVCenter, m_status);
    area.setRight(area.right() - painter.fontMetrics().horizontalAdvance(m_status) - padding);

    painter.setFont(isChecked() ? semibold(font()) : font());
    painter.setPen(theme().text);
    painter.drawText(area, Qt::AlignVCenter,
                     painter.fontMetrics().elidedText(m_name, Qt::ElideMiddle, area.width()));
}

} // namespace toolsluice::gui

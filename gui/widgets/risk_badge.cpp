#include "gui/widgets/risk_badge.h"

#include <QPainter>
#include <QPainterPath>

namespace toolsluice::gui {

namespace {

constexpr int badgePadding = 9;
constexpr int shapeSize = 9;
constexpr int shapeGap = 5;

QString severityLabel(risk::Severity severity) {
    switch (severity) {
    case risk::Severity::Critical:
        return RiskBadge::tr("Critical");
    case risk::Severity::High:
        return RiskBadge::tr("High");
    case risk::Severity::Medium:
        return RiskBadge::tr("Medium");
    case risk::Severity::Low:
        break;
    }
    return RiskBadge::tr("Low");
}

/// Each severity has its own shape, for those who cannot tell the colours apart.
QPainterPath shapeOf(risk::Category category, const QRectF& box) {
    const QPointF top(box.center().x(), box.top());
    QPainterPath shape;
    switch (risk::severityOf(category)) {
    case risk::Severity::Critical:
        shape.addRect(box.adjusted(0.5, 0.5, -0.5, -0.5));
        break;
    case risk::Severity::High:
        shape.addPolygon(QList<QPointF>{top, box.bottomRight(), box.bottomLeft()});
        break;
    case risk::Severity::Medium:
        shape.addPolygon(QList<QPointF>{
            top, {box.right(), box.center().y()}, {top.x(), box.bottom()}, {box.left(), box.center().y()}});
        break;
    case risk::Severity::Low:
        shape.addEllipse(box);
        if (category == risk::Category::Other) {
            shape.addEllipse(box.adjusted(2, 2, -2, -2));
        }
        break;
    }
    return shape;
}

} // namespace

Tone toneOf(risk::Category category) {
    switch (risk::severityOf(category)) {
    case risk::Severity::Critical:
        return Tone::Danger;
    case risk::Severity::High:
        return Tone::Caution;
    case risk::Severity::Medium:
        return Tone::Warning;
    case risk::Severity::Low:
        break;
    }
    // An Other tool is not green, since it is not known to be safe.
    return category == risk::Category::Read ? Tone::Good : Tone::Neutral;
}

QString categoryLabel(risk::Category category) {
    switch (category) {
    case risk::Category::Read:
        return RiskBadge::tr("Read");
    case risk::Category::Write:
        return RiskBadge::tr("Write");
    case risk::Category::Execute:
        return RiskBadge::tr("Execute");
    case risk::Category::Destructive:
        return RiskBadge::tr("Destructive");
    case risk::Category::Financial:
        return RiskBadge::tr("Financial");
    case risk::Category::Other:
        break;
    }
    return RiskBadge::tr("Other");
}

QString badgeLabel(risk::Category category) {
    return categoryLabel(category) + " · " + severityLabel(risk::severityOf(category));
}

QSize badgeSize(const QString& text) {
    const QFontMetrics metrics(semibold(smallFont()));
    return {2 * badgePadding + shapeSize + shapeGap + metrics.horizontalAdvance(text), metrics.height() + 5};
}

void paintBadge(QPainter& painter, const QRect& area, risk::Category category, const QString& text) {
    const ToneColors colors = theme().colors(toneOf(category));
    const QSize size = badgeSize(text);
    const QRectF pill(QPoint(area.left(), area.top() + (area.height() - size.height()) / 2), size);
    const QRectF shapeBox(pill.left() + badgePadding, pill.center().y() - shapeSize / 2.0, shapeSize,
                          shapeSize);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colors.fill);
    painter.drawRoundedRect(pill, pill.height() / 2, pill.height() / 2);
    painter.fillPath(shapeOf(category, shapeBox), colors.text);
    painter.setPen(colors.text);
    painter.setFont(semibold(smallFont()));
    painter.drawText(pill.adjusted(badgePadding + shapeSize + shapeGap, 0, 0, 0), Qt::AlignVCenter, text);
    painter.restore();
}

RiskBadge::RiskBadge(QWidget* parent) : QWidget(parent) {
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    setCategory(m_category);
}

void RiskBadge::setCategory(risk::Category category) {
    m_category = category;
    setAccessibleName(tr("Risk: %1").arg(badgeLabel(category)));
    updateGeometry();
    update();
}

QSize RiskBadge::sizeHint() const {
    return badgeSize(badgeLabel(m_category));
}

void RiskBadge::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    paintBadge(painter, rect(), m_category, badgeLabel(m_category));
}

} // namespace toolsluice::gui

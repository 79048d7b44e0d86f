#include "gui/pages/activity/call_delegate.h"

#include "gui/pages/activity/call_model.h"
#include "gui/pages/activity/call_wording.h"

#include <QPainter>

namespace toolsluice::gui {

namespace {

constexpr int callCellMargin = 6;
constexpr int callRowPadding = 9;

struct CellPen {
    QFont font;
    QColor color;
};

CellPen firstLinePen(const QModelIndex& index) {
    const auto tone = static_cast<Tone>(index.data(CallModel::ToneRole).toInt());
    const bool standsOut = tone == Tone::Danger || tone == Tone::Warning;
    switch (index.column()) {
    case CallModel::TimeColumn:
        return {smallFont(), theme().muted};
    case CallModel::ResultColumn:
        return {standsOut ? semibold(QFont()) : QFont(), theme().colors(tone).text};
    case CallModel::ClientColumn:
        return {QFont(), theme().text};
    default:
        return {monoFont(), theme().text};
    }
}

} // namespace

int CallDelegate::rowHeight() {
    return 2 * (QFontMetrics(QFont()).height() + callRowPadding);
}

void CallDelegate::paintLine(QPainter& painter, const QRect& area, const QString& text,
                             const QFont& font) const {
    const QString key = font.key() + '|' + QString::number(area.width()) + '|' + text;
    const QFontMetrics metrics(font);
    QStaticText* line = m_shapedLines.object(key);
    if (line == nullptr) {
        line = new QStaticText(metrics.elidedText(text, Qt::ElideMiddle, area.width()));
        line->setTextFormat(Qt::PlainText);
        m_shapedLines.insert(key, line);
    }
    painter.setFont(font);
    painter.drawStaticText(area.left(), area.top() + (area.height() - metrics.height()) / 2, *line);
}

void CallDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                         const QModelIndex& index) const {
    painter->save();
    const QRect cell = option.rect;
    painter->setClipRect(cell, Qt::IntersectClip);
    if (option.state.testFlag(QStyle::State_Selected)) {
        painter->fillRect(cell, theme().selection);
        if (index.column() == 0) {
            const bool hasFocus = option.widget && option.widget->hasFocus();
            painter->fillRect(QRect(cell.topLeft(), QSize(2, cell.height())),
                              hasFocus ? theme().accent : theme().outline);
        }
    }
    painter->fillRect(QRect(cell.bottomLeft(), QSize(cell.width(), 1)), theme().line);

    QRect area = cell.adjusted(callCellMargin, callRowPadding - 1, -callCellMargin, -callRowPadding);
    const QString second = index.data(CallModel::SecondLineRole).toString();
    if (!second.isEmpty()) {
        area.setHeight(area.height() / 2);
        painter->setPen(theme().muted);
        paintLine(*painter, area.translated(0, area.height() + 1), second, smallFont());
    }
    const CellPen pen = firstLinePen(index);
    painter->setPen(pen.color);
    paintLine(*painter, area, index.data().toString(), pen.font);
    painter->restore();
}

} // namespace toolsluice::gui

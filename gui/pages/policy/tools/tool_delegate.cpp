#include "gui/pages/policy/tools/tool_delegate.h"

#include "core/policy/explain/describe.h"
#include "gui/pages/policy/tools/tool_model.h"
#include "gui/widgets/risk_badge.h"

#include <QAbstractItemView>
#include <QPainter>

namespace toolsluice::gui {

namespace {

constexpr int cellPadding = 6;
constexpr int rowPadding = 8;

QStringList stateLabels() {
    QStringList labels;
    for (const policy::ToolState state : toolStates) {
        labels << policy::describe(state);
    }
    return labels;
}

/// Returns the width used.
int drawLine(QPainter& painter, const QRect& area, const QString& text, const QFont& font,
             const QColor& color) {
    const QFontMetrics metrics(font);
    const QString shown = metrics.elidedText(text, Qt::ElideRight, area.width());
    painter.setFont(font);
    painter.setPen(color);
    painter.drawText(area, Qt::AlignVCenter | Qt::TextSingleLine, shown);
    return metrics.horizontalAdvance(shown);
}

bool isKeyboardRow(const QStyleOptionViewItem& option, const QModelIndex& index) {
    const auto* view = qobject_cast<const QAbstractItemView*>(option.widget);
    return view && view->hasFocus() && view->currentIndex().row() == index.row() &&
           view->window()->testAttribute(Qt::WA_KeyboardFocusChange);
}

} // namespace

ToolDelegate::ToolDelegate(QObject* parent) : QStyledItemDelegate(parent), m_strip(stateLabels()) {}

int ToolDelegate::rowHeight() const {
    return badgeSize({}).height() + (m_isCompact ? m_strip.size().height() + 2 * cellPadding + 2
                                                 : QFontMetrics(monoFont()).height() + 2 * rowPadding);
}

int ToolDelegate::riskWidth() const {
    int widest = 0;
    for (const risk::Category category : risk::categories) {
        widest = std::max(widest, badgeSize(badgeLabel(category)).width());
    }
    return widest + 3 * cellPadding;
}

int ToolDelegate::ruleWidth() const {
    return m_strip.size().width() + 2 * cellPadding;
}

QPoint ToolDelegate::stripOrigin(const QRect& cell) const {
    return cell.topLeft() +
           QPoint(cellPadding, m_isCompact ? cellPadding : (cell.height() - m_strip.size().height()) / 2);
}

QRect ToolDelegate::stateRect(const QRect& cell, policy::ToolState state) const {
    return m_strip.segmentRect(stripOrigin(cell), static_cast<int>(state));
}

std::optional<policy::ToolState> ToolDelegate::stateAt(const QRect& cell, QPoint point) const {
    const int segment = m_strip.indexAt(stripOrigin(cell), point);
    return segment < 0 ? std::nullopt : std::optional(toolStates.at(segment));
}

void ToolDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                         const QModelIndex& index) const {
    painter->save();
    if (option.state.testFlag(QStyle::State_Selected)) {
        painter->fillRect(option.rect, theme().selection);
    }
    painter->fillRect(option.rect.adjusted(0, option.rect.height() - 1, 0, 0), theme().line);
    const QRect area = option.rect.adjusted(cellPadding, rowPadding, -cellPadding, -rowPadding);
    if (m_isCompact) {
        paintCompact(*painter, option.rect, index);
    } else if (index.column() == ToolModel::NameColumn) {
        paintName(*painter, area, index);
    } else if (index.column() == ToolModel::RiskColumn) {
        paintRisk(*painter, area, index);
    }
    if (index.column() == ToolModel::RuleColumn) {
        m_strip.paint(*painter, stripOrigin(option.rect), index.data(ToolModel::StateRole).toInt(),
                      isKeyboardRow(option, index));
    }
    painter->restore();
}

void ToolDelegate::paintName(QPainter& painter, const QRect& area, const QModelIndex& index) const {
    const int nameHeight = QFontMetrics(monoFont()).height();
    drawLine(painter, {area.topLeft(), QSize(area.width(), nameHeight)}, index.data().toString(), monoFont(),
             theme().text);
    paintDetails(painter, area.adjusted(0, nameHeight + 1, 0, 1), index);
}

/// Each of the row's two cells paints its own share of the second line.
void ToolDelegate::paintCompact(QPainter& painter, const QRect& cell, const QModelIndex& index) const {
    const bool isName = index.column() == ToolModel::NameColumn;
    painter.setClipRect(cell, Qt::IntersectClip);
    if (isName) {
        const QRect first(stripOrigin(cell), QSize(cell.width() - cellPadding, m_strip.size().height()));
        drawLine(painter, first, index.data().toString(), monoFont(), theme().text);
    }
    const int rowWidth = cell.right() + (isName ? ruleWidth() : 0);
    QRect second(cellPadding, stripOrigin(cell).y() + m_strip.size().height() + 1, rowWidth - 2 * cellPadding,
                 badgeSize({}).height());
    second.setLeft(second.left() + paintRisk(painter, second, index.siblingAtColumn(ToolModel::RiskColumn)) +
                   cellPadding);
    paintDetails(painter, second, index);
}

void ToolDelegate::paintDetails(QPainter& painter, QRect area, const QModelIndex& index) const {
    if (const QString mark = index.data(ToolModel::MarkRole).toString(); !mark.isEmpty()) {
        const auto tone = static_cast<Tone>(index.data(ToolModel::MarkToneRole).toInt());
        area.setLeft(area.left() +
                     drawLine(painter, area, mark, semibold(smallFont()), theme().colors(tone).text) +
                     cellPadding);
    }
    drawLine(painter, area, index.data(ToolModel::DetailRole).toString(), smallFont(), theme().muted);
}

int ToolDelegate::paintRisk(QPainter& painter, const QRect& area, const QModelIndex& index) const {
    const QVariant known = index.data(ToolModel::CategoryRole);
    if (known.isNull()) {
        return drawLine(painter, area, index.data().toString(), semibold(smallFont()), theme().muted);
    }
    const auto category = static_cast<risk::Category>(known.toInt());
    const QString text = m_isCompact ? categoryLabel(category) : badgeLabel(category);
    paintBadge(painter, area, category, text);
    return badgeSize(text).width();
}

} // namespace toolsluice::gui

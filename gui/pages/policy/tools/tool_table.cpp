#include "gui/pages/policy/tools/tool_table.h"

#include "core/policy/explain/describe.h"
#include "gui/pages/policy/tools/tool_model.h"
#include "gui/widgets/risk_badge.h"

#include <QAbstractItemView>
#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>

#include <set>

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

constexpr int narrowestNameColumn = 220;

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

ToolTable::ToolTable(ToolFilter& tools, QWidget* parent)
    : QTableView(parent), m_delegate(new ToolDelegate(this)) {
    setObjectName("toolTable");
    setAccessibleName(tr("Tools"));
    setAccessibleDescription(tr("Left and Right choose Allow, Ask, Deny, Hide or Custom."));
    setModel(&tools);
    setItemDelegate(m_delegate);
    setSelectionBehavior(SelectRows);
    setSelectionMode(ExtendedSelection);
    setEditTriggers(NoEditTriggers);
    setShowGrid(false);
    setTabKeyNavigation(false);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    verticalHeader()->hide();
    verticalHeader()->setDefaultSectionSize(m_delegate->rowHeight());

    QHeaderView* header = horizontalHeader();
    header->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    header->setHighlightSections(false);
    header->setSectionResizeMode(QHeaderView::Fixed);
    header->setSectionResizeMode(ToolModel::NameColumn, QHeaderView::Stretch);
    header->resizeSection(ToolModel::RiskColumn, m_delegate->riskWidth());
    header->resizeSection(ToolModel::RuleColumn, m_delegate->ruleWidth());
    header->setSortIndicator(ToolModel::RiskColumn, Qt::DescendingOrder);
    setSortingEnabled(true);

    connect(&tools, &ToolFilter::modelReset, this, &ToolTable::fitHeightToRows);
    connect(&tools, &ToolFilter::layoutChanged, this, &ToolTable::fitHeightToRows);
    fitHeightToRows();
}

QStringList ToolTable::selectedTools() const {
    // selectedRows() is quadratic in the number of ranges.
    std::set<int> rows;
    for (const QItemSelectionRange& range : selectionModel()->selection()) {
        for (int row = range.top(); range.isValid() && row <= range.bottom(); ++row) {
            rows.insert(row);
        }
    }
    QStringList names;
    for (const int row : rows) {
        names << model()->index(row, 0).data(ToolModel::NameRole).toString();
    }
    return names;
}

std::optional<QString> ToolTable::currentTool() const {
    if (selectionModel()->isSelected(currentIndex())) {
        return currentIndex().data(ToolModel::NameRole).toString();
    }
    const QStringList selected = selectedTools();
    return selected.isEmpty() ? std::nullopt : std::optional(selected.first());
}

QRect ToolTable::stateRect(int row, policy::ToolState state) const {
    return m_delegate->stateRect(visualRect(model()->index(row, ToolModel::RuleColumn)), state);
}

void ToolTable::mousePressEvent(QMouseEvent* event) {
    const QPoint point = event->position().toPoint();
    const QModelIndex index = indexAt(point);
    const bool isPlainClick = event->button() == Qt::LeftButton && event->modifiers() == Qt::NoModifier;
    const auto state = isPlainClick && index.column() == ToolModel::RuleColumn
                           ? m_delegate->stateAt(visualRect(index), point)
                           : std::nullopt;
    const QString tool = index.data(ToolModel::NameRole).toString();
    QTableView::mousePressEvent(event);
    if (state) {
        emit stateChosen({tool}, *state);
    }
}

void ToolTable::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right) {
        stepState(event->key() == Qt::Key_Left ? -1 : 1);
    } else {
        QTableView::keyPressEvent(event);
    }
}

void ToolTable::stepState(int step) {
    // Tab lands on a row without selecting it.
    if (!selectionModel()->hasSelection()) {
        selectRow(currentIndex().row());
    }
    const int next = currentIndex().data(ToolModel::StateRole).toInt() + step;
    if (selectionModel()->isSelected(currentIndex()) && next >= 0 && next < std::ssize(toolStates)) {
        emit stateChosen(selectedTools(), toolStates.at(next));
    }
}

void ToolTable::resizeEvent(QResizeEvent* event) {
    const bool isCompact = width() < narrowestNameColumn + m_delegate->riskWidth() + m_delegate->ruleWidth();
    m_delegate->setCompact(isCompact);
    if (verticalHeader()->defaultSectionSize() != m_delegate->rowHeight()) {
        verticalHeader()->setDefaultSectionSize(m_delegate->rowHeight());
    }
    setColumnHidden(ToolModel::RiskColumn, isCompact);
    QTableView::resizeEvent(event);
    fitHeightToRows();
}

void ToolTable::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
    QTableView::currentChanged(current, previous);
    // The focus ring is not in the current cell.
    viewport()->update();
}

void ToolTable::fitHeightToRows() {
    const qint64 rows = qint64{model()->rowCount()} * m_delegate->rowHeight();
    setMaximumHeight(static_cast<int>(std::min<qint64>(
        QWIDGETSIZE_MAX, horizontalHeader()->sizeHint().height() + rows + 2 * qint64{frameWidth()})));
}

} // namespace toolsluice::gui

#include "gui/pages/policy/tools/tool_table.h"

#include "core/policy/explain/describe.h"
#include "gui/pages/policy/tools/tool_edits.h"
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
constexpr int rowPadding = 3;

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

constexpr int narrowestNameColumn = 300;

} // namespace

ToolDelegate::ToolDelegate(QObject* parent) : QStyledItemDelegate(parent), m_strip(stateLabels()) {
    m_strip.setTones(stateTones());
}

int ToolDelegate::rowHeight() const {
    const int padding = m_isCompact ? rowPadding : 2 * rowPadding;
    return QFontMetrics(monoFont()).height() + QFontMetrics(smallFont()).height() + 2 * padding + 1;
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
    return cell.topLeft() + QPoint(cellPadding, (cell.height() - m_strip.size().height()) / 2);
}

QRect ToolDelegate::stateRect(const QRect& cell, policy::ToolState state) const {
    return m_strip.segmentRect(stripOrigin(cell), static_cast<int>(state));
}

std::optional<policy::ToolState> ToolDelegate::stateAt(const QRect& cell, QPoint point) const {
    const int segment = m_strip.indexAt(stripOrigin(cell), point);
    return segment < 0 ? std::nullopt : std::optional(policy::toolStates.at(segment));
}

void ToolDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                         const QModelIndex& index) const {
    painter->save();
    if (option.state.testFlag(QStyle::State_Selected)) {
        painter->fillRect(option.rect, theme().selection);
    }
    painter->fillRect(option.rect.adjusted(0, option.rect.height() - 1, 0, 0), theme().line);
    const QRect area = option.rect.adjusted(cellPadding, 0, -cellPadding, -1);
    if (index.column() == ToolModel::NameColumn) {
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
    const int detailHeight = QFontMetrics(smallFont()).height();
    const QRect name(area.left(), area.top() + (area.height() - nameHeight - detailHeight) / 2, area.width(),
                     nameHeight);
    drawLine(painter, name, index.data().toString(), monoFont(), theme().text);
    QRect rest(name.left(), name.bottom() + 1, name.width(), detailHeight);
    const auto addWord = [&](const QString& text, Tone tone) {
        rest.setLeft(rest.left() +
                     drawLine(painter, rest, text, semibold(smallFont()), theme().colors(tone).text) +
                     cellPadding);
    };
    if (const QVariant known = index.data(ToolModel::CategoryRole); m_isCompact && known.isNull()) {
        addWord(index.siblingAtColumn(ToolModel::RiskColumn).data().toString(), Tone::Neutral);
    } else if (const auto category = static_cast<risk::Category>(known.toInt()); m_isCompact) {
        addWord(categoryLabel(category), toneOf(category));
    }
    if (const QString mark = index.data(ToolModel::MarkRole).toString(); !mark.isEmpty()) {
        addWord(mark, static_cast<Tone>(index.data(ToolModel::MarkToneRole).toInt()));
    }
    drawLine(painter, rest, index.data(ToolModel::DetailRole).toString(), smallFont(), theme().muted);
}

void ToolDelegate::paintRisk(QPainter& painter, const QRect& area, const QModelIndex& index) const {
    if (const QVariant known = index.data(ToolModel::CategoryRole); known.isNull()) {
        drawLine(painter, area, index.data().toString(), semibold(smallFont()), theme().muted);
    } else {
        paintBadge(painter, area, static_cast<risk::Category>(known.toInt()), index.data().toString());
    }
}

ToolTable::ToolTable(ToolFilter& tools, QWidget* parent)
    : QTableView(parent), m_delegate(new ToolDelegate(this)) {
    setObjectName("toolTable");
    setAccessibleName(tr("Tools"));
    setAccessibleDescription(tr("Left and Right choose Allow, Ask, Deny or Hide."));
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
    if (!state || !selectionModel()->isSelected(index)) {
        QTableView::mousePressEvent(event);
    }
    if (state) {
        emit stateChosen(selectedTools(), *state);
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
    if (selectionModel()->isSelected(currentIndex()) && next >= 0 && next < std::ssize(policy::toolStates)) {
        emit stateChosen(selectedTools(), policy::toolStates.at(next));
    }
}

void ToolTable::resizeEvent(QResizeEvent* event) {
    const bool isCompact = width() < narrowestNameColumn + m_delegate->riskWidth() + m_delegate->ruleWidth();
    m_delegate->setCompact(isCompact);
    if (verticalHeader()->defaultSectionSize() != m_delegate->rowHeight()) {
        verticalHeader()->setDefaultSectionSize(m_delegate->rowHeight());
    }
    setColumnHidden(ToolModel::RiskColumn, isCompact);
    horizontalHeader()->setHidden(isCompact);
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
        QWIDGETSIZE_MAX, (horizontalHeader()->isHidden() ? 0 : horizontalHeader()->sizeHint().height()) +
                             rows + 2 * qint64{frameWidth()})));
}

} // namespace toolsluice::gui

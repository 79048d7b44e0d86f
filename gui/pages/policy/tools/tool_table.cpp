#include "gui/pages/policy/tools/tool_table.h"

#include "gui/pages/policy/tools/tool_delegate.h"
#include "gui/pages/policy/tools/tool_filter.h"
#include "gui/pages/policy/tools/tool_model.h"

#include <QHeaderView>
#include <QKeyEvent>

#include <set>

namespace toolsluice::gui {

namespace {

constexpr int narrowestNameColumn = 220;

} // namespace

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

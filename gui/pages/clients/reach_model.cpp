#include "gui/pages/clients/reach_model.h"

#include "core/base/text.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/risk_badge.h"

#include <QPainter>

namespace toolsluice::gui {

void ReachModel::setRows(std::vector<ToolReach> rows) {
    beginResetModel();
    m_rows = std::move(rows);
    endResetModel();
}

int ReachModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

int ReachModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant ReachModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const ToolReach& row = m_rows.at(index.row());
    const QStringList cells{row.tool.name, row.server, badgeLabel(row.tool.category),
                            row.needsRule() ? tr("▲ No rule. %1").arg(row.access) : row.access};
    switch (role) {
    case Qt::DisplayRole:
        return visibleText(cells.at(index.column()));
    case Qt::ToolTipRole:
        return plainToolTip(cells.at(index.column()));
    case Qt::FontRole:
        return index.column() == ToolColumn ? monoFont() : QVariant();
    case Qt::ForegroundRole:
        return index.column() == AccessColumn && row.needsRule() ? theme().red.text : theme().text;
    default:
        return {};
    }
}

QVariant ReachModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole) {
        return {};
    }
    return QStringList{tr("Tool"), tr("Server"), tr("Risk"), tr("What each client may do")}.value(section);
}

void ReachBadgeDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                               const QModelIndex& index) const {
    if (option.state.testFlag(QStyle::State_Selected)) {
        painter->fillRect(option.rect, theme().selection);
    }
    const risk::Category category =
        static_cast<const ReachModel*>(index.model())->rows().at(index.row()).tool.category;
    paintBadge(*painter, option.rect.adjusted(4, 0, 0, 0), category, badgeLabel(category));
}

} // namespace toolsluice::gui

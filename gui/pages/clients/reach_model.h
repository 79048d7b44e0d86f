#pragma once

#include "gui/state/reach.h"

#include <QAbstractTableModel>
#include <QStyledItemDelegate>

namespace toolsluice::gui {

class ReachModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column { ToolColumn, ServerColumn, RiskColumn, AccessColumn, ColumnCount };

    using QAbstractTableModel::QAbstractTableModel;

    void setRows(std::vector<ToolReach> rows);
    const std::vector<ToolReach>& rows() const { return m_rows; }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    std::vector<ToolReach> m_rows;
};

/// Paints a ReachModel's risk column as badges.
class ReachBadgeDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;
};

} // namespace toolsluice::gui

#pragma once

#include "core/policy/model/edit.h"
#include "gui/widgets/segmented_control.h"

#include <QStyledItemDelegate>

namespace toolsluice::gui {

inline constexpr std::array toolStates{policy::ToolState::Allow, policy::ToolState::Ask,
                                       policy::ToolState::Deny, policy::ToolState::Hide,
                                       policy::ToolState::Custom};

/// Paints a row of a ToolModel, the control for its state included.
class ToolDelegate : public QStyledItemDelegate {
    Q_OBJECT

public:
    explicit ToolDelegate(QObject* parent = nullptr);

    int rowHeight() const;
    int riskWidth() const;
    int ruleWidth() const;
    /// For a table too narrow for the risk column: the badge and the details get a line across the whole row.
    void setCompact(bool isCompact) { m_isCompact = isCompact; }

    /// Within a cell of the rule column.
    QRect stateRect(const QRect& cell, policy::ToolState state) const;
    std::optional<policy::ToolState> stateAt(const QRect& cell, QPoint point) const;

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;

private:
    QPoint stripOrigin(const QRect& cell) const;
    void paintName(QPainter& painter, const QRect& area, const QModelIndex& index) const;
    void paintDetails(QPainter& painter, QRect area, const QModelIndex& index) const;
    void paintCompact(QPainter& painter, const QRect& cell, const QModelIndex& index) const;
    /// Returns the width used.
    int paintRisk(QPainter& painter, const QRect& area, const QModelIndex& index) const;

    SegmentStrip m_strip;
    bool m_isCompact = false;
};

} // namespace toolsluice::gui

#pragma once

#include "core/policy/model/edit.h"
#include "gui/widgets/segmented_control.h"

#include <QStyledItemDelegate>
#include <QTableView>

namespace toolsluice::gui {

class ToolFilter;

/// Paints a row of a ToolModel, the control for its state included.
class ToolDelegate : public QStyledItemDelegate {
    Q_OBJECT

public:
    explicit ToolDelegate(QObject* parent = nullptr);

    int rowHeight() const;
    int riskWidth() const;
    int ruleWidth() const;
    /// For a table too narrow for the risk column: the risk goes before the details.
    void setCompact(bool isCompact) { m_isCompact = isCompact; }

    /// Within a cell of the rule column.
    QRect stateRect(const QRect& cell, policy::ToolState state) const;
    std::optional<policy::ToolState> stateAt(const QRect& cell, QPoint point) const;

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;

private:
    QPoint stripOrigin(const QRect& cell) const;
    void paintName(QPainter& painter, const QRect& area, const QModelIndex& index) const;
    void paintRisk(QPainter& painter, const QRect& area, const QModelIndex& index) const;

    SegmentStrip m_strip;
    bool m_isCompact = false;
};

/// The list of tools. A click on a row's control, or Left and Right, chooses a state, for all
/// that are selected if that row is.
class ToolTable : public QTableView {
    Q_OBJECT

public:
    explicit ToolTable(ToolFilter& tools, QWidget* parent = nullptr);

    /// In the order shown.
    QStringList selectedTools() const;
    /// The selected tool that the keyboard is on, or else the first one selected.
    std::optional<QString> currentTool() const;
    /// Where in the viewport that row offers the state.
    QRect stateRect(int row, policy::ToolState state) const;

signals:
    void stateChosen(const QStringList& tools, policy::ToolState state);

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;

private:
    void stepState(int step);
    void fitHeightToRows();

    ToolDelegate* m_delegate;
};

} // namespace toolsluice::gui

#pragma once

#include "core/policy/model/edit.h"

#include <QTableView>

namespace toolsluice::gui {

class ToolDelegate;
class ToolFilter;

/// The list of tools. A click on a row's control, or Left and Right, chooses a state.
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

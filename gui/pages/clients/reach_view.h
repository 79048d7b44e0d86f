#pragma once

#include "gui/pages/clients/found_tools.h"
#include "gui/state/reach.h"

#include <QAbstractTableModel>
#include <QStyledItemDelegate>
#include <QWidget>

class QLabel;
class QPushButton;

namespace toolsluice::gui {

class Banner;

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

/// Answers "what can my agents do?": every known tool by risk, with each client's access.
class ReachView : public QWidget {
    Q_OBJECT

public:
    ReachView(ClientSurvey& survey, FoundTools& tools, QWidget* parent = nullptr);

signals:
    void toolRequested(const QString& server, const QString& tool);

protected:
    void showEvent(QShowEvent* event) override;

private:
    std::vector<SharedServer> allServers() const;
    ServerReach reachOf(const SharedServer& server) const;
    void refresh();
    void showUnlisted();
    void showRows(std::vector<ToolReach> rows);
    void askToScan();

    ClientSurvey& m_survey;
    FoundTools& m_tools;
    ReachModel* m_model;
    QLabel* m_summary;
    Banner* m_unlisted;
    QPushButton* m_scan;
    QPushButton* m_stop;
    std::vector<SharedServer> m_scannable;
};

} // namespace toolsluice::gui

#pragma once

#include "core/store/log/log_query.h"

#include <QWidget>

class QLabel;
class QPushButton;
class QStackedWidget;
class QUndoStack;

namespace toolsluice::gui {

class AmendmentHistory;
class CallChart;
class CallDetail;
class CallList;
class EmptyState;
class FilterBar;
class LogFeed;
class LogOverview;
class Workspace;

/// The live log: filters, a chart, the list of calls and the selected call's details.
class ActivityPage : public QWidget {
    Q_OBJECT

public:
    explicit ActivityPage(Workspace& workspace, QWidget* parent = nullptr);

    /// Clears the filters and selects that log row.
    void showRow(qint64 id);
    /// The undo steps of the policy changes that were made from this page.
    QUndoStack* undoStack() const;

signals:
    /// `pointer` is a rule's, such as "/tools/write_file/require/0", or a tool's, "/tools/write_file".
    void ruleRequested(const QString& server, const QString& policyPath, const QString& pointer);
    void testCallRequested();

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    QWidget* createHeader();
    QWidget* createListColumn();
    QWidget* createFooter();
    void connectParts();

    store::LogFilter filter() const;
    void resetFilters();
    void load(std::optional<qint64> fromId = std::nullopt);
    void showNewest();
    void presentState();
    void presentPosition();

    Workspace& m_workspace;
    LogFeed* m_feed;
    LogOverview* m_overview;
    FilterBar* m_filters;
    CallChart* m_chart;
    CallList* m_list;
    CallDetail* m_detail;
    EmptyState* m_empty;
    AmendmentHistory* m_amendments;
    QWidget* m_chartBox = nullptr;
    QWidget* m_detailPanel = nullptr;
    QStackedWidget* m_listOrEmpty = nullptr;
    QLabel* m_caption = nullptr;
    QLabel* m_status = nullptr;
    QPushButton* m_clearPick = nullptr;
    QPushButton* m_firstTestCall = nullptr;
    QPushButton* m_clearFilters = nullptr;
    QPushButton* m_retry = nullptr;
    QPushButton* m_newest = nullptr;
};

} // namespace toolsluice::gui

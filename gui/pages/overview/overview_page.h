#pragma once

#include "core/audit/report.h"

#include <QWidget>

class QDialog;
class QLabel;
class QPushButton;

namespace toolsluice::gui {

class ActionList;
class AuditMonitor;
class Banner;
class ClientSurvey;
class LivePanel;
class ReachTable;
class Workspace;

/// What is still open across all clients and servers, with a way to fix each thing.
class OverviewPage : public QWidget {
    Q_OBJECT

public:
    OverviewPage(ClientSurvey& survey, AuditMonitor& monitor, QWidget* parent = nullptr);

signals:
    /// For the fixes that are made on another page or in its dialogs.
    void fixRequested(const toolsluice::audit::Fix& fix);
    void protectAllRequested();
    void serverRequested(const QString& name);
    void activityRequested();

protected:
    void showEvent(QShowEvent* event) override;

private:
    /// A button that makes all the fixes of one kind. Of edits, it makes only the updates.
    struct Batch {
        QPushButton* button;
        audit::FixKind kind;
    };

    QWidget* makeHeader();
    QWidget* makeBody();
    void showReport();
    void showFindings(const audit::Report& report);
    void startFix(const audit::Fix& fix);
    std::vector<audit::Fix> fixesOf(const Batch& batch) const;
    void startBatch(const Batch& batch);
    void reviewEdits(const audit::Fix& fix);
    QDialog* startProgress(const QString& title);
    void listTools(const QStringList& servers);
    void tellOfFailedListings(const QStringList& servers);
    void offerToHideUnused(const QString& server);
    void reviewUnused(const QString& server);
    void exportReport();

    ClientSurvey& m_survey;
    Workspace& m_workspace;
    AuditMonitor& m_monitor;
    QLabel* m_summary;
    QPushButton* m_export;
    QPushButton* m_protectAll;
    std::vector<Batch> m_batches;
    Banner* m_problem;
    ActionList* m_findings;
    ReachTable* m_reach;
    LivePanel* m_live;
};

} // namespace toolsluice::gui

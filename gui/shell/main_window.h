#pragma once

#include "core/store/config/config.h"
#include "gui/shell/layout_keeper.h"

#include <QMainWindow>
#include <QMap>

class QStackedWidget;
class QUndoGroup;

namespace toolsluice::audit {
struct Fix;
}

namespace toolsluice::clients {
struct SourceEdit;
}

namespace toolsluice::gui {

class ActivityPage;
class AuditMonitor;
class ClientsPage;
class ClientSurvey;
class GatewayController;
class OverviewPage;
class PolicyPage;
class ServerDialog;
class ServerRemoval;
class Sidebar;
class Workspace;

/// Joins the sidebar, the pages and their dialogs.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    MainWindow(Workspace& workspace, GatewayController& gateway);

    /// Shows the window and gives it the focus, also if it was hidden or minimised.
    void bringUp();
    void showOverview();
    ActivityPage& showActivity();
    /// Null if no such server is registered.
    PolicyPage* showServer(const QString& name);
    /// The page of machine.json.
    PolicyPage& showEveryServer();
    void showClients();
    ClientSurvey& clients() const { return *m_survey; }
    void changePort();

    /// Runs `proceed` at once if no policy has a draft, or else once the user has applied or discarded them.
    void resolveDrafts(const std::function<void()>& proceed);

signals:
    /// The window does not close by itself.
    void closeRequested();
    void quitRequested();
    void activityShown();
    void waitingCallRequested();

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    bool focusNextPrevChild(bool isForward) override;

private:
    QWidget* makeWelcomePage();
    PolicyPage* shownPolicyPage() const;
    void addMenus();
    PolicyPage* makePolicyPage(const QString& server);
    PolicyPage* makeServerPage(const QString& server);
    void addHookState(PolicyPage& page);
    void showFirstPage();
    void connectOverview();
    void noteFindings();
    void showFix(const audit::Fix& fix);
    void connectClientsPage();
    void dropPagesOfRemovedServers();
    void showRule(const QString& server, const QString& policyPath, const QString& pointer);
    ServerDialog* openServerDialog(const std::optional<store::Server>& server);
    void offerToUpdateEntries(const QString& server, const clients::SourceEdit& edit);
    void openTestCall(const QString& server, const QString& tool);

    Workspace& m_workspace;
    GatewayController& m_gateway;
    Sidebar* m_sidebar;
    QStackedWidget* m_pages;
    QWidget* m_welcome;
    ActivityPage* m_activity;
    ClientSurvey* m_survey;
    ClientsPage* m_clients;
    AuditMonitor* m_audit;
    OverviewPage* m_overview;
    ServerRemoval* m_removal;
    QUndoGroup* m_undo;
    /// By server. The page for every server has an empty name.
    QMap<QString, PolicyPage*> m_policyPages;
    LayoutKeeper m_layout;
};

} // namespace toolsluice::gui

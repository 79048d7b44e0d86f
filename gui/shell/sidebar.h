#pragma once

#include <QAbstractButton>
#include <QFrame>
#include <QMap>

class QVBoxLayout;

namespace toolsluice::gui {

class GatewayController;
class Workspace;

/// One row of the sidebar: a name, and a short status to its right.
class NavButton : public QAbstractButton {
    Q_OBJECT

public:
    NavButton(QString name, const QString& objectName, QWidget* parent = nullptr);

    QString status() const { return m_status; }
    void setStatus(const QString& status);
    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;
    /// The sidebar checks the row whose page is shown.
    void nextCheckState() override {}

private:
    QString m_name;
    QString m_status;
};

class Sidebar : public QFrame {
    Q_OBJECT

public:
    Sidebar(Workspace& workspace, GatewayController& gateway, QWidget* parent = nullptr);

    void markOverview();
    void setOverviewStatus(const QString& status);
    void markActivity();
    void markClients();
    void setClientsStatus(const QString& status);
    /// What is amiss with each built-in server's hook, if anything. `otherwise` is for one that is not
    /// listed.
    void setHookStates(const QMap<QString, QString>& states, const QString& otherwise);
    /// An empty name marks no row.
    void markServer(const QString& name);
    void markEveryServer();
    /// An empty `server` stands for the row of every server.
    void setHasDraft(const QString& server, bool hasDraft);

    /// Acts like a click on the row that is `steps` below the marked one, wrapping around.
    void turnPage(int steps);

signals:
    void currentPageChanged();
    void overviewChosen();
    void activityChosen();
    void clientsChosen();
    void everyServerChosen();
    void serverChosen(const QString& name);
    void unregisteredChosen(const QString& name);
    void addServerRequested();
    void portChangeRequested();

private:
    QWidget* makeNavigation();
    QList<NavButton*> pageRows() const;
    void mark(const NavButton* chosen);
    void listServers();
    void listUnregistered();
    void showServerStatus(const QString& name);
    void setUnseenBlocks(int count);

    Workspace& m_workspace;
    NavButton* m_overview;
    NavButton* m_activity;
    NavButton* m_clients;
    NavButton* m_everyServer;
    QVBoxLayout* m_serverRows;
    QVBoxLayout* m_builtInRows;
    QMap<QString, QString> m_hookStates;
    QString m_otherHookState;
    QWidget* m_unregisteredHeading;
    QVBoxLayout* m_unregisteredRows;
    QMap<QString, NavButton*> m_servers;
    QStringList m_unregistered;
    QSet<QString> m_drafts;
    int m_unseenBlocks = 0;
};

} // namespace toolsluice::gui

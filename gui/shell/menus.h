#pragma once

#include <QKeySequence>
#include <QObject>
#include <QPointer>

class QAction;
class QMainWindow;
class QMenu;
class QUndoGroup;

namespace toolsluice::gui {

class Workspace;

/// The window's menu bar.
class Menus : public QObject {
    Q_OBJECT

public:
    Menus(QMainWindow& window, Workspace& workspace, QUndoGroup& undo);

    /// The current page's part of the File menu.
    void setPageActions(const QList<QAction*>& actions);

signals:
    void addServerRequested();
    void overviewRequested();
    void activityRequested();
    void clientsRequested();
    void pageTurnRequested(int steps);
    void waitingCallRequested();
    void testCallRequested();
    void portChangeRequested();
    void settingsRequested();
    void quitRequested();

private:
    void addEditMenu(QUndoGroup& undo);
    void addViewMenu();
    void addGatewayMenu(Workspace& workspace);
    void addHelpMenu();
    void addPageCommand(QMenu* menu, const QString& text, QKeySequence::StandardKey key);
    void addFieldCommand(QMenu* menu, const QString& text, QKeySequence::StandardKey key, const char* slot);

    QMainWindow& m_window;
    QMenu* m_file;
    QAction* m_afterPageActions = nullptr;
    QList<QPointer<QAction>> m_pageActions;
    /// What had the focus before the menu bar took it.
    QPointer<QWidget> m_field;
};

} // namespace toolsluice::gui

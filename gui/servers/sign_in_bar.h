#pragma once

#include "core/platform/path_watcher.h"

#include <QWidget>

namespace toolsluice::gui {

class SignInPanel;
class Workspace;

/// On a server's page: shown for as long as the server wants a sign-in, whichever gateway it told.
class SignInBar : public QWidget {
    Q_OBJECT

public:
    SignInBar(Workspace& workspace, QString server, QWidget* parent = nullptr);

private:
    void refresh();
    void dismiss();

    Workspace& m_workspace;
    QString m_server;
    SignInPanel* m_panel;
    platform::PathWatcher m_signIns;
};

} // namespace toolsluice::gui

#pragma once

#include "gui/widgets/sheet.h"

#include <QFrame>

class QLabel;
class QPushButton;

namespace toolsluice::gui {

class GatewayController;
class Workspace;

/// The state of the HTTP endpoint and the live sessions, at the foot of the sidebar.
class GatewayCard : public QFrame {
    Q_OBJECT

public:
    GatewayCard(Workspace& workspace, GatewayController& gateway, QWidget* parent = nullptr);

signals:
    void portChangeRequested();

private:
    void showEndpoint();
    void showSessions();

    Workspace& m_workspace;
    GatewayController& m_gateway;
    QLabel* m_mark;
    QLabel* m_state;
    QLabel* m_detail;
    QLabel* m_sessions;
    QPushButton* m_toggle;
};

/// Moves the HTTP endpoint to another port, and stays open until one works.
class PortDialog : public Sheet {
    Q_OBJECT

public:
    PortDialog(GatewayController& gateway, QWidget* parent);
};

} // namespace toolsluice::gui

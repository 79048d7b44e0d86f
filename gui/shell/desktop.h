#pragma once

#include "core/store/config/config.h"
#include "gui/approvals/prompt_window.h"
#include "gui/shell/main_window.h"
#include "gui/shell/tray.h"
#include "gui/state/gateway_controller.h"
#include "gui/state/housekeeper.h"

namespace toolsluice::gui {

/// The running app: the HTTP endpoint, the window and the tray icon, which outlasts the window.
class Desktop : public QObject {
    Q_OBJECT

public:
    explicit Desktop(Workspace& workspace);

    MainWindow& window() { return m_window; }
    PromptWindow& prompts() { return m_prompts; }
    Tray& tray() { return m_tray; }
    GatewayController& gateway() { return m_gateway; }

signals:
    /// The user chose to quit, no draft is left, and every edit is saved.
    void finished();

private:
    void followAppearance();
    void connectTray();
    void connectApprovals();
    void closeWindow();
    /// Asks first if that would cut a client off.
    void quit();
    void finish();
    void copyClientConfig(const QString& server, Tray::Transport transport);

    Workspace& m_workspace;
    GatewayController m_gateway;
    MainWindow m_window;
    Tray m_tray;
    PromptWindow m_prompts;
    Housekeeper m_housekeeper;
    store::Appearance m_appearance = store::Appearance::System;
    bool m_hasBeenClosed = false;
};

} // namespace toolsluice::gui

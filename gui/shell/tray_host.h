#pragma once

#include <QTimer>

namespace toolsluice::gui {

/// Whether the app runs on a desktop that has a session bus.
bool hasDesktopBus();

/// On Linux, waits for a panel that starts after the app. Qt 6.4 asks for the panel's service once and keeps
/// the answer, so no QSystemTrayIcon may be made before this says so.
class TrayHost : public QObject {
    Q_OBJECT

public:
    TrayHost();

    bool isReady() const { return m_isReady; }
    /// Whether the desktop has a tray now. ready() comes first, if this is news.
    bool hasTray();

signals:
    void ready();

private:
    void lookForAWhile();

    QTimer m_timer;
    int m_looksLeft = 0;
    bool m_isReady;
};

} // namespace toolsluice::gui

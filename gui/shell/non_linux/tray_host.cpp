#include "gui/shell/tray_host.h"

#include <QSystemTrayIcon>

namespace toolsluice::gui {

// Here Qt adds the icon again by itself when the taskbar starts later.
TrayHost::TrayHost() : m_isReady(true) {}

bool TrayHost::hasTray() {
    return QSystemTrayIcon::isSystemTrayAvailable();
}

} // namespace toolsluice::gui

// Here the tray icon's own notices are the system's.

#include "gui/shell/desktop_notices.h"

namespace toolsluice::gui {

DesktopNotices::DesktopNotices() = default;

void DesktopNotices::show(const QString& /*title*/, const QString& /*text*/, qint64 /*logRowId*/,
                          const std::function<void()>& otherwise) {
    otherwise();
}

void DesktopNotices::handleAction(uint /*notice*/, const QString& /*action*/) {}

void DesktopNotices::handleActivationToken(uint /*notice*/, const QString& /*token*/) {}

} // namespace toolsluice::gui

#include "gui/shell/tray_host.h"

#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusReply>
#include <QDBusServiceWatcher>
#include <QGuiApplication>
#include <QSystemTrayIcon>

#include <xcb/xcb.h>

#include <cstdlib>
#include <memory>

namespace toolsluice::gui {

namespace {

constexpr const char* watcherService = "org.kde.StatusNotifierWatcher";

bool hasStatusNotifierHost() {
    constexpr int timeoutMs = 500;
    QDBusMessage call = QDBusMessage::createMethodCall(watcherService, "/StatusNotifierWatcher",
                                                       "org.freedesktop.DBus.Properties", "Get");
    call.setArguments({watcherService, "IsStatusNotifierHostRegistered"});
    call.setAutoStartService(false);
    return QDBusReply<QVariant>(QDBusConnection::sessionBus().call(call, QDBus::Block, timeoutMs))
        .value()
        .toBool();
}

/// The older kind of tray, which owns a selection of the X server.
bool hasXEmbedTray() {
    const auto* x11 = qGuiApp->nativeInterface<QNativeInterface::QX11Application>();
    if (x11 == nullptr) {
        return false;
    }
    const auto owned = [](auto* reply) {
        return std::unique_ptr<std::remove_pointer_t<decltype(reply)>, decltype(&std::free)>(reply,
                                                                                             &std::free);
    };
    xcb_connection_t* server = x11->connection();
    const QByteArray name = "_NET_SYSTEM_TRAY_S0";
    const auto atom = owned(xcb_intern_atom_reply(
        server, xcb_intern_atom(server, 0, static_cast<uint16_t>(name.size()), name.constData()), nullptr));
    const auto selection = owned(
        atom ? xcb_get_selection_owner_reply(server, xcb_get_selection_owner(server, atom->atom), nullptr)
             : nullptr);
    return selection && selection->owner != XCB_NONE;
}

} // namespace

bool hasDesktopBus() {
    const QString platform = QGuiApplication::platformName();
    return (platform == u"xcb" || platform.startsWith(u"wayland")) &&
           QDBusConnection::sessionBus().isConnected();
}

TrayHost::TrayHost() : m_isReady(!hasDesktopBus() || hasStatusNotifierHost() || hasXEmbedTray()) {
    if (m_isReady) {
        return;
    }
    auto* service = new QDBusServiceWatcher(watcherService, QDBusConnection::sessionBus(),
                                            QDBusServiceWatcher::WatchForRegistration, this);
    connect(service, &QDBusServiceWatcher::serviceRegistered, this, &TrayHost::lookForAWhile);
    connect(&m_timer, &QTimer::timeout, this, [this] {
        if (hasTray() || --m_looksLeft <= 0) {
            m_timer.stop();
        }
    });
    lookForAWhile();
}

/// No event tells of an XEmbed tray, and a panel may register a moment after its service.
void TrayHost::lookForAWhile() {
    constexpr int looksInAMinute = 120;
    m_looksLeft = looksInAMinute;
    m_timer.start(std::chrono::milliseconds(500));
}

bool TrayHost::hasTray() {
    if (!m_isReady && (hasStatusNotifierHost() || hasXEmbedTray())) {
        m_isReady = true;
        emit ready();
    }
    return m_isReady && QSystemTrayIcon::isSystemTrayAvailable();
}

} // namespace toolsluice::gui

#include "core/platform/session_bus.h"

#include <QFileInfo>
#include <QProcessEnvironment>

namespace toolsluice::platform {

namespace {

constexpr const char* busVariable = "DBUS_SESSION_BUS_ADDRESS";

} // namespace

bool keychainNeedsSessionBus() {
    return true;
}

QString sessionBusAddress() {
    if (!qEnvironmentVariableIsEmpty(busVariable)) {
        return qEnvironmentVariable(busVariable);
    }
    const QString folder = qEnvironmentVariable("XDG_RUNTIME_DIR");
    return !folder.isEmpty() && QFileInfo::exists(folder + "/bus") ? "unix:path=" + folder + "/bus"
                                                                   : QString();
}

QString withoutGuid(const QString& busAddress) {
    return busAddress.section(",guid=", 0, 0);
}

QStringList desktopVariables() {
    return {"XDG_CURRENT_DESKTOP", "DESKTOP_SESSION", "KDE_SESSION_VERSION", "KDE_FULL_SESSION"};
}

bool isDesktopNamed() {
    const QString desktop =
        qEnvironmentVariable("XDG_CURRENT_DESKTOP", qEnvironmentVariable("DESKTOP_SESSION"));
    // A client that passes on the XDG variables leaves KDE without its version.
    return !desktop.isEmpty() && (desktop != u"KDE" || qEnvironmentVariableIsSet("KDE_SESSION_VERSION"));
}

QProcessEnvironment keychainEnvironment(const QString& busAddress, const QProcessEnvironment& desktop) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    if (!isDesktopNamed()) {
        environment.insert(desktop);
    }
    environment.insert(busVariable, busAddress);
    // libsecret answers only through GLib's event loop.
    environment.remove("QT_NO_GLIB");
    return environment;
}

} // namespace toolsluice::platform

#include "core/platform/session_bus.h"

#include <QFileInfo>
#include <QProcessEnvironment>

namespace toolsluice::platform {

namespace {

constexpr const char* busVariable = "DBUS_SESSION_BUS_ADDRESS";

} // namespace

bool keychainNeedsSessionBus() {
#if defined(Q_OS_MACOS) || defined(Q_OS_WIN)
    return false;
#else
    return true;
#endif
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

QProcessEnvironment keychainEnvironment(const QString& busAddress) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert(busVariable, busAddress);
    // libsecret answers only through GLib's event loop.
    environment.remove("QT_NO_GLIB");
    return environment;
}

} // namespace toolsluice::platform

// The keychain is a part of the system here.

#include "core/platform/session_bus.h"

#include <QProcessEnvironment>

namespace toolsluice::platform {

bool keychainNeedsSessionBus() {
    return false;
}

QString sessionBusAddress() {
    return {};
}

QString withoutGuid(const QString& busAddress) {
    return busAddress;
}

QStringList desktopVariables() {
    return {};
}

bool isDesktopNamed() {
    return false;
}

QProcessEnvironment keychainEnvironment(const QString& /*busAddress*/,
                                        const QProcessEnvironment& /*desktop*/) {
    return QProcessEnvironment::systemEnvironment();
}

} // namespace toolsluice::platform

#include "core/platform/paths.h"

#include <QDir>
#include <QProcessEnvironment>

namespace toolsluice::platform {

QString appConfigFolderOf(const QProcessEnvironment& environment) {
    const QString chosen = environment.value("XDG_CONFIG_HOME");
    return chosen.isEmpty() ? homeFolderOf(environment) + "/.config" : chosen;
}

QString defaultConfigFolder() {
    return QDir::cleanPath(homeFolder() + "/.config/toolsluice");
}

QString defaultDataFolder() {
    return QDir::cleanPath(homeFolder() + "/.local/share/toolsluice");
}

QString managedPolicyPath() {
    return QStringLiteral("/etc/toolsluice/policy.json");
}

} // namespace toolsluice::platform

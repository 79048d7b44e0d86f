#include "core/platform/paths.h"

#include <QDir>
#include <QProcessEnvironment>

namespace toolsluice::platform {

QString appConfigFolderOf(const QProcessEnvironment& environment) {
    return homeFolderOf(environment) + "/Library/Application Support";
}

QString defaultConfigFolder() {
    return QDir::cleanPath(homeFolder() + "/Library/Application Support/Toolsluice");
}

QString defaultDataFolder() {
    return defaultConfigFolder();
}

QString managedPolicyPath() {
    return QStringLiteral("/Library/Application Support/Toolsluice/policy.json");
}

} // namespace toolsluice::platform

#include "core/platform/paths.h"

#include <QCoreApplication>
#include <QDir>
#include <QProcessEnvironment>

namespace toolsluice::platform {

QString homeFolderOf(const QProcessEnvironment& environment) {
    return environment.value(homeVariable, environment.value("USERPROFILE"));
}

QString appConfigFolderOf(const QProcessEnvironment& environment) {
#if defined(Q_OS_WIN)
    return environment.value("APPDATA");
#elif defined(Q_OS_MACOS)
    return homeFolderOf(environment) + "/Library/Application Support";
#else
    const QString chosen = environment.value("XDG_CONFIG_HOME");
    return chosen.isEmpty() ? homeFolderOf(environment) + "/.config" : chosen;
#endif
}

QString defaultConfigFolder() {
#ifdef Q_OS_MACOS
    return QDir::cleanPath(QDir::homePath() + "/Library/Application Support/Toolsluice");
#else
    return QDir::cleanPath(QDir::homePath() + "/.config/toolsluice");
#endif
}

QString defaultDataFolder() {
#ifdef Q_OS_MACOS
    return defaultConfigFolder();
#else
    return QDir::cleanPath(QDir::homePath() + "/.local/share/toolsluice");
#endif
}

QString managedPolicyPath() {
    return QStringLiteral("/etc/toolsluice/policy.json");
}

QString pathOf(OwnProgram program) {
    constexpr std::array names{"/toolsluice", "/toolsluice-desktop", "/toolsluice-keychain",
                               "/toolsluice-sandbox"};
    return QCoreApplication::applicationDirPath() + names.at(static_cast<std::size_t>(program));
}

QString comparablePath(const QString& path) {
#if defined(Q_OS_MACOS) || defined(Q_OS_WIN)
    return path.toCaseFolded();
#else
    return path;
#endif
}

} // namespace toolsluice::platform

#include "core/platform/paths.h"

#include <QCoreApplication>
#include <QDir>
#include <QProcessEnvironment>

namespace toolsluice::platform {

QString homeFolder() {
    const QString folder = qEnvironmentVariable(homeVariable.data());
    return folder.isEmpty() ? QDir::homePath() : QDir::cleanPath(folder);
}

QString homeFolderOf(const QProcessEnvironment& environment) {
    return QDir::fromNativeSeparators(environment.value(homeVariable));
}

QString pathOf(OwnProgram program) {
    constexpr std::array names{"/toolsluice", "/toolsluice-desktop", "/toolsluice-keychain",
                               "/toolsluice-sandbox"};
    return QCoreApplication::applicationDirPath() + names.at(static_cast<std::size_t>(program)) +
           (thisSystem == System::Windows ? ".exe" : "");
}

} // namespace toolsluice::platform

#include "core/store/config/home.h"

#include "core/platform/file_system.h"
#include "core/platform/paths.h"

#include <QDir>

namespace toolsluice::store {

QString absolutePath(const QString& path, const QString& folder) {
    const bool startsAtHome = path == "~" || QDir::fromNativeSeparators(path).startsWith("~/");
    return QDir::cleanPath(startsAtHome ? platform::homeFolder() + path.mid(1)
                                        : QDir(folder).absoluteFilePath(path));
}

Home::Home(QString configFolder, QString dataFolder)
    : m_configFolder(std::move(configFolder)), m_dataFolder(std::move(dataFolder)) {}

Home Home::locate(const std::optional<QString>& chosenFolder) {
    const QString folder = chosenFolder.value_or(qEnvironmentVariable("TOOLSLUICE_HOME"));
    return folder.isEmpty() ? platformDefault() : at(folder);
}

Home Home::at(const QString& folder) {
    const QString path = absolutePath(folder);
    return {path, path};
}

Home Home::platformDefault() {
    return {platform::defaultConfigFolder(), platform::defaultDataFolder()};
}

Result<QString> Home::socketPath() const {
    if (const Result<> made = create(); !made) {
        return failure(made.error());
    }
    return platform::localSocketFor(m_dataFolder);
}

QStringList Home::clientArguments() const {
    return *this == platformDefault() ? QStringList() : QStringList{"--home", m_configFolder};
}

Result<> Home::create() const {
    return platform::makePrivateFolder(m_configFolder).and_then([&] {
        return platform::makePrivateFolder(m_dataFolder);
    });
}

} // namespace toolsluice::store

#include "core/store/config/local_environment.h"

#include "core/base/text.h"
#include "core/effects/built_in_tools.h"
#include "core/platform/followed_path.h"

#include <QDir>

#include <filesystem>

namespace toolsluice::store {

namespace {

namespace fs = std::filesystem;

QStringList listLocalFolder(const QString& path, qsizetype maxCount) {
    QStringList names;
    std::error_code error;
    for (fs::directory_iterator entry(path.toStdString(), error);
         !error && entry != fs::directory_iterator() && names.size() < maxCount; entry.increment(error)) {
        names << toQString(entry->path().filename().string());
    }
    return names;
}

} // namespace

effects::Environment environmentOf(const mcp::ServerSource& source, const QString& inheritedFolder) {
    const auto* command = std::get_if<mcp::CommandSource>(&source);
    if (command == nullptr) {
        return {.home = QDir::homePath(), .isRemote = true};
    }
    const QString working = command->folder.isEmpty() ? inheritedFolder : absolutePath(command->folder);
    QStringList bases = working.isEmpty() ? QStringList() : QStringList{working};
    for (const QString& argument : command->arguments) {
        // The folder of --root=DIR counts too.
        const QString word = argument.startsWith('-') ? argument.section('=', 1) : argument;
        const bool isKnown =
            !word.isEmpty() && (!working.isEmpty() || word.startsWith('/') || word.startsWith('~'));
        if (const QString path = absolutePath(word, working); isKnown && QFileInfo(path).isDir()) {
            bases << path;
        }
    }
    bases.removeDuplicates();
    return {.home = QDir::homePath(),
            .bases = bases,
            .resolvePath = platform::resolvePath,
            .listFolder = listLocalFolder};
}

effects::Environment environmentOf(const Server& server, const QString& inheritedFolder) {
    effects::Environment environment = environmentOf(server.source, inheritedFolder);
    environment.builtInTools = server.builtIn ? &effects::BuiltInTools::of(server.builtIn->client) : nullptr;
    return environment;
}

} // namespace toolsluice::store

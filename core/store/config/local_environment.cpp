#include "core/store/config/local_environment.h"

#include "core/effects/built_in_tools.h"
#include "core/platform/file_system.h"
#include "core/platform/followed_path.h"
#include "core/platform/paths.h"
#include "core/platform/this_system.h"
#include "core/web/message.h"

#include <QDir>

namespace toolsluice::store {

namespace {

constexpr System localSystem = platform::thisSystem;

/// Only Windows writes a path in another form.
QString localPathOf(const QString& path) {
    return localSystem == System::Windows && !path.isEmpty() ? effects::normalPath(path, localSystem) : path;
}

std::optional<QString> resolveLocalPath(const QString& path) {
    const std::optional<QString> target = platform::resolvePath(path);
    return target ? std::optional(localPathOf(*target)) : std::nullopt;
}

} // namespace

effects::Environment localEnvironment(QStringList bases) {
    std::ranges::transform(bases, bases.begin(), localPathOf);
    bases.removeDuplicates();
    return {.syntax = effects::usualSyntaxOf(localSystem),
            .home = localPathOf(platform::homeFolder()),
            .bases = bases,
            .resolvePath = resolveLocalPath,
            .listFolder = platform::listFolder};
}

QString localProjectIn(const QString& folder) {
    effects::Environment environment = localEnvironment({});
    environment.home = localPathOf(QDir(platform::homeFolder()).canonicalPath());
    return effects::projectIn(folder, environment);
}

effects::Environment environmentOf(const mcp::ServerSource& source, const QString& inheritedFolder) {
    const auto* command = std::get_if<mcp::CommandSource>(&source);
    if (command == nullptr) {
        // One on another computer most likely runs on Linux.
        const bool isHere = web::isLoopback(std::get<mcp::UrlSource>(source).url);
        return {.syntax = effects::usualSyntaxOf(isHere ? localSystem : System::Linux),
                .home = localPathOf(platform::homeFolder()),
                .isRemote = true};
    }
    const QString working = command->folder.isEmpty() ? inheritedFolder : absolutePath(command->folder);
    QStringList bases = working.isEmpty() ? QStringList() : QStringList{working};
    for (const QString& argument : command->arguments) {
        // The folder of --root=DIR counts too.
        const QString word = argument.startsWith('-') ? argument.section('=', 1) : argument;
        const bool isKnown =
            !word.isEmpty() && (!working.isEmpty() || QDir::isAbsolutePath(word) || word.startsWith('~'));
        if (const QString path = absolutePath(word, working); isKnown && QFileInfo(path).isDir()) {
            bases << path;
        }
    }
    return localEnvironment(bases);
}

effects::Environment environmentOf(const Server& server, const QString& inheritedFolder) {
    effects::Environment environment = environmentOf(server.source, inheritedFolder);
    environment.builtInTools = server.builtIn ? &effects::BuiltInTools::of(server.builtIn->client) : nullptr;
    return environment;
}

} // namespace toolsluice::store

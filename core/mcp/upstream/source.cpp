#include "core/mcp/upstream/source.h"

#include "core/base/text.h"
#include "core/detect/secrets.h"
#include "core/mcp/upstream/command_line.h"
#include "core/platform/child_process.h"
#include "core/platform/paths.h"

#include <QDir>

#include <algorithm>

namespace toolsluice::mcp {

QString displayText(const ServerSource& source) {
    if (const auto* command = std::get_if<CommandSource>(&source)) {
        return visibleText(joinCommandLine(QStringList{command->program} +
                                           detect::withoutPossibleSecrets(command->arguments)));
    }
    const QString url = std::get<UrlSource>(source).url.toString(QUrl::FullyEncoded);
    return visibleText(detect::withoutPossibleSecrets({url}).first());
}

platform::Launch launchOf(const CommandSource& source) {
    platform::Launch launch{
        .program = source.program, .arguments = source.arguments, .folder = source.folder};
    for (const auto& [name, value] : source.environment.asKeyValueRange()) {
        launch.environment.insert(name, value);
    }
    return launch;
}

CommandSource demoSource() {
    return {.program = platform::pathOf(platform::OwnProgram::Commands), .arguments = {"demo-server"}};
}

bool namesRelativePath(const CommandSource& command) {
    const auto isRelativePath = [&](const QString& word) {
        const QString path = word.startsWith('-') ? word.section('=', 1) : word;
        return !path.isEmpty() && QDir::isRelativePath(path) &&
               (path.startsWith('.') || (!command.folder.isEmpty() && QDir(command.folder).exists(path)));
    };
    return (QDir::fromNativeSeparators(command.program).contains('/') &&
            QDir::isRelativePath(command.program)) ||
           std::ranges::any_of(command.arguments, isRelativePath);
}

} // namespace toolsluice::mcp

#include "core/mcp/upstream/relative_paths.h"

#include <QDir>

#include <algorithm>

namespace toolsluice::mcp {

bool namesRelativePath(const CommandSource& command) {
    const auto isRelativePath = [&](const QString& word) {
        const QString path = word.startsWith('-') ? word.section('=', 1) : word;
        return !path.isEmpty() && QDir::isRelativePath(path) &&
               (path.startsWith('.') || (!command.folder.isEmpty() && QDir(command.folder).exists(path)));
    };
    return (command.program.contains('/') && QDir::isRelativePath(command.program)) ||
           std::ranges::any_of(command.arguments, isRelativePath);
}

} // namespace toolsluice::mcp

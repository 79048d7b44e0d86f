#include "core/mcp/upstream/source.h"

#include "core/base/text.h"
#include "core/detect/secrets.h"
#include "core/mcp/upstream/command_line.h"

namespace toolsluice::mcp {

QString displayText(const ServerSource& source) {
    if (const auto* command = std::get_if<CommandSource>(&source)) {
        return visibleText(joinCommandLine(QStringList{command->program} +
                                           detect::withoutPossibleSecrets(command->arguments)));
    }
    const QString url = std::get<UrlSource>(source).url.toString(QUrl::FullyEncoded);
    return visibleText(detect::withoutPossibleSecrets({url}).first());
}

} // namespace toolsluice::mcp

#include "app/cli/command.h"

#include <algorithm>

namespace toolsluice::cli {

namespace {

std::vector<Command (*)()>& commandDescribers() {
    static std::vector<Command (*)()> describers;
    return describers;
}

} // namespace

std::optional<QString> Invocation::value(const QString& option) const {
    const QStringList values = options.value(option);
    return values.isEmpty() ? std::nullopt : std::optional(values.last());
}

CommandRegistration::CommandRegistration(Command (*describe)()) noexcept {
    commandDescribers().push_back(describe);
}

std::vector<Command> registeredCommands() {
    std::vector<Command> commands;
    for (const auto describe : commandDescribers()) {
        commands.push_back(describe());
    }
    std::ranges::sort(commands, {}, &Command::name);
    return commands;
}

} // namespace toolsluice::cli

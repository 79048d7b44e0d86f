#include "core/effects/commands/command_entry.h"

namespace toolsluice::effects {

Result<CommandEntry> CommandEntry::parse(const QString& /*text*/) {
    return CommandEntry();
}

Match CommandEntry::restricts(const Command& /*command*/) const {
    return Match::Maybe;
}

bool CommandEntry::admits(const Command& /*command*/) const {
    return false;
}

bool isPlainWrapper(const Command& /*command*/) {
    return false;
}

std::optional<QString> entryAdmitting(const Command& /*command*/) {
    return std::nullopt;
}

std::optional<QString> entryRestricting(const Command& /*command*/) {
    return std::nullopt;
}

QStringList describeReadOnlyCommands() {
    return {};
}

QStringList describeDangerousCommands() {
    return {};
}

} // namespace toolsluice::effects

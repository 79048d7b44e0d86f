#include "core/effects/commands/command_line.h"

namespace toolsluice::effects {

Effects readCommandLine(QStringView line) {
    return {{.kind = EffectKind::Command, .text = line.toString(), .unclear = "commands are not read yet"}};
}

Effects readCommandWords(const QStringList& words) {
    return readCommandLine(words.join(' '));
}

QString quotedWord(const QString& word) {
    return '\'' + QString(word).replace('\'', "'\\''") + '\'';
}

} // namespace toolsluice::effects

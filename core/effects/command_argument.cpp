#include "core/effects/command_argument.h"

#include "core/effects/commands/command_line.h"
#include "core/effects/commands/programs.h"
#include "core/effects/values.h"
#include "core/json/json.h"

#include <algorithm>

namespace toolsluice::effects {

namespace {

/// Looks only among the first members, so that an object of many commands takes linear time.
const Json* siblingNamed(const Json& holder, std::initializer_list<QStringView> names) {
    constexpr int maxMembers = 64;
    int count = 0;
    for (auto member = holder.begin(); member != holder.end() && ++count <= maxMembers; ++member) {
        if (member.key().size() < 32 && isAmong(toQString(member.key()).toLower(), names) &&
            !member->is_null()) {
            return &*member;
        }
    }
    return nullptr;
}

QString wordText(const Json& value) {
    return value.is_string() ? value.get<QString>() : toQString(compactJson(value));
}

QString quotedWords(const Json& words) {
    QStringList quoted;
    for (const Json& word : words) {
        quoted << quotedWord(wordText(word));
    }
    return quoted.join(' ');
}

/// The variables as assignments before the command, which is how the shell reader learns of them.
QString assignmentsOf(const Json* variables) {
    QString assignments;
    if (variables != nullptr && variables->is_object()) {
        for (const auto& [name, value] : variables->get_ref<const Json::object_t&>()) {
            assignments += quotedWord(toQString(name)) + '=' + quotedWord(wordText(value)) + ' ';
        }
    }
    return assignments;
}

bool isPosixShell(const Json* shell) {
    const QString path = shell != nullptr && shell->is_string() ? shell->get<QString>() : QString();
    return path.isEmpty() || isListed(u"@posix-shells", path);
}

} // namespace

Effects unreadableCommand(const QString& text, const QString& why) {
    Effects effects;
    for (const EffectKind kind :
         {EffectKind::Command, EffectKind::Write, EffectKind::Host, EffectKind::Branch}) {
        effects.push_back(
            {.kind = kind, .text = kind == EffectKind::Command ? text : QString(), .unclear = why});
    }
    return effects;
}

Effects readCommandArgument(const Json& command, const Json& holder) {
    QString line = command.is_array() ? quotedWords(command) : wordText(command);
    if (const Json* more = siblingNamed(holder, {u"args", u"arguments"});
        more != nullptr && more != &command) {
        line = line.trimmed() + ' ' + (more->is_array() ? quotedWords(*more) : wordText(*more));
    }
    line.prepend(assignmentsOf(siblingNamed(holder, {u"env", u"environment"})));
    Effects effects = normalised(readCommandLine(line));
    if (!isPosixShell(siblingNamed(holder, {u"shell"}))) {
        std::ranges::move(unreadableCommand(line, "it is run by a program other than sh or bash"),
                          std::back_inserter(effects));
    }
    return effects;
}

} // namespace toolsluice::effects

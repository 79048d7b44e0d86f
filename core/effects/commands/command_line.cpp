#include "core/effects/commands/command_line.h"

#include "core/effects/commands/line_state.h"
#include "core/effects/commands/windows_line.h"

#include <algorithm>
#include <functional>

namespace toolsluice::effects {

namespace {

Effects effectsFoundBy(const std::function<void(LineState&)>& walk, QStringView text, Syntax syntax = {}) {
    LineState line{.variables = Variables(), .list = EffectList(syntax)};
    walk(line);
    if (line.variables.hasMisled() || (line.list.isFull() && line.variables.mark() > 0)) {
        line = {.variables = Variables(false), .list = EffectList(syntax)};
        walk(line);
    }
    if (line.list.isFull()) {
        addUnreadable(line, text, "it names too much");
    }
    std::ranges::move(line.unreadable, std::back_inserter(line.list.effects));
    return std::move(line.list.effects);
}

} // namespace

Effects readCommandLine(QStringView line, Syntax syntax) {
    return effectsFoundBy([&](LineState& state) { walkText(state, line, {.shell = syntax.shell}); }, line,
                          syntax);
}

Effects readCommandWords(const QStringList& words) {
    const QString joined = words.join(' ');
    // A line refuses the first two. A program with a space in it is most likely a line that a shell will
    // read.
    if (joined.size() > detect::shell::maxLength || joined.contains(QChar(0)) || words.isEmpty() ||
        std::ranges::any_of(words[0], [](QChar c) { return c.isSpace(); })) {
        return readCommandLine(joined);
    }
    CommandWords literals;
    for (const QString& word : words) {
        literals.push_back({.text = word});
    }
    const QString text = joinedWords(literals);
    return effectsFoundBy([&](LineState& state) { runCommand(state, literals, text, {}); }, text);
}

std::optional<ShellDialect> dialectOfShell(const QString& shell) {
    const QString name = shell.toLower().replace('\\', '/');
    if (isListed(u"@posix-shells", shell) || isListed(u"@git-bash", name)) {
        return ShellDialect::Posix;
    }
    if (isListed(u"@cmd", name)) {
        return ShellDialect::Cmd;
    }
    return isListed(u"@powershell", name) ? std::optional(ShellDialect::PowerShell) : std::nullopt;
}

QString quotedWord(const QString& word, ShellDialect shell) {
    if (shell != ShellDialect::Posix) {
        const WindowsLine alone = splitWindowsLine(QString("x " + word), shell);
        const bool isPlain =
            alone.unclear.isEmpty() && !word.isEmpty() &&
            std::ranges::none_of(word, [](QChar c) { return c.isSpace() || c == '"' || c == '\''; });
        return isPlain ? word : '"' + QString(word).replace('"', "^\"") + '"';
    }
    const auto isPlain = [](QChar c) {
        return c.unicode() < 128 && (c.isLetterOrNumber() || QStringView(u"_-./:,+@%=").contains(c));
    };
    const bool assigns = word.contains('=') && !word.startsWith('-');
    if (!word.isEmpty() && std::ranges::all_of(word, isPlain) && !assigns &&
        !detect::shell::isReservedWord(word)) {
        return word;
    }
    return '\'' + QString(word).replace('\'', "'\\''") + '\'';
}

} // namespace toolsluice::effects

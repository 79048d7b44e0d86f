#include "core/effects/commands/command_line.h"

#include "core/effects/commands/line_state.h"

#include <algorithm>
#include <functional>

namespace toolsluice::effects {

namespace {

Effects effectsFoundBy(const std::function<void(LineState&)>& walk, QStringView text) {
    LineState line;
    walk(line);
    if (line.variables.hasMisled() || (line.list.isFull() && line.variables.mark() > 0)) {
        line = {.variables = Variables(false)};
        walk(line);
    }
    if (line.list.isFull()) {
        addUnreadable(line, text, "it names too much");
    }
    std::ranges::move(line.unreadable, std::back_inserter(line.list.effects));
    return std::move(line.list.effects);
}

} // namespace

Effects readCommandLine(QStringView line) {
    return effectsFoundBy([&](LineState& state) { walkText(state, line, {}); }, line);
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

QString quotedWord(const QString& word) {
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

#include "core/effects/commands/command_word.h"

#include "core/effects/commands/programs.h"

#include <algorithm>
#include <utility>

namespace toolsluice::effects {

namespace {

using detect::shell::Part;
using WordParts = std::vector<Part>;

constexpr std::size_t maxBraceWords = 64;
constexpr qsizetype maxBracedLength = 1024;

bool isGlobCharacter(QChar c) {
    return c == '*' || c == '?' || c == '[';
}

bool isBareText(const Part& part) {
    return part.kind == Part::Kind::Text && !part.isQuoted;
}

/// Whether bash may expand braces in the word. It leaves `{}` and `@{1}` alone.
bool hasBraceList(const WordParts& parts) {
    bool isOpened = false;
    bool isSeparated = false;
    bool isInPlainPair = false;
    for (const Part& part : parts) {
        const QStringView text = isBareText(part) ? QStringView(part.text) : QStringView();
        for (qsizetype at = 0; at < text.size(); ++at) {
            if (text[at] == '{') {
                isOpened = isInPlainPair = true;
            } else if (isOpened && (text[at] == ',' || text.mid(at).startsWith(u".."))) {
                isSeparated = true;
                isInPlainPair = false;
            } else if (text[at] == '}' && !std::exchange(isInPlainPair, false) && isSeparated) {
                return true;
            }
        }
    }
    return false;
}

/// The words of flat lists such as `a{b,c}`. Empty for a range, for nested lists and for too many words.
QStringList expandedBraces(QStringView text) {
    QStringList words{QString()};
    while (!text.isEmpty()) {
        const qsizetype open = text.indexOf(u'{');
        const qsizetype close = text.indexOf(u'}');
        const QStringView start = text.left(open);
        const QStringView list = open < 0 ? QStringView() : text.mid(open + 1, close - open - 1);
        if (close < open || start.contains(u'}') || list.contains(u'{') ||
            (open >= 0 && !list.contains(u','))) {
            return {};
        }
        const QList<QStringView> choices = list.split(u',');
        if (static_cast<std::size_t>(words.size() * choices.size()) > maxBraceWords) {
            return {};
        }
        QStringList longer;
        for (const QString& word : words) {
            for (const QStringView choice : choices) {
                longer << QString(word).append(start).append(choice);
            }
        }
        words = longer;
        text = open < 0 ? QStringView() : text.mid(close + 1);
    }
    words.removeAll(QString());
    return words;
}

void addAnchor(CommandWord& argument, CommandWord::Anchor anchor, bool isKnown) {
    const bool isAtStart = argument.text.isEmpty() || argument.text.endsWith('=') ||
                           argument.text.endsWith('@') || argument.text.startsWith('-');
    if (isKnown && isAtStart && argument.anchor == CommandWord::Anchor::None) {
        argument.anchor = anchor;
        argument.anchorAt = argument.text.size();
    } else {
        argument.computeFrom(argument.text.size());
    }
    argument.text += anchor == CommandWord::Anchor::Home ? u"$HOME" : QStringView(u"$PWD");
}

void addBareText(CommandWord& argument, QStringView text, bool isLast, Expansion how) {
    const qsizetype tilde = argument.text.isEmpty() && text.startsWith(u'~') ? 0 : text.indexOf(u"=~") + 1;
    if (tilde >= text.size() || text[tilde] != '~' || (tilde == 0 && !argument.text.isEmpty())) {
        argument.text += text;
        return;
    }
    argument.text += text.first(tilde);
    const QStringView rest = text.mid(tilde + 1);
    if (rest.startsWith(u'/') || (rest.isEmpty() && isLast)) {
        addAnchor(argument, CommandWord::Anchor::Home, how.knowsFolders);
    } else {
        // Another user's home, or one of the shell's earlier folders.
        if (tilde == 0) {
            argument.computeFrom(0);
        }
        argument.text += '~';
    }
    argument.text += rest;
}

void addExpansion(CommandWord& argument, const Part& part, const Part* next, Expansion how) {
    const bool isVariable = part.kind == Part::Kind::Variable;
    if (isVariable && how.knowsFolders && (part.name == u"HOME" || part.name == u"PWD")) {
        addAnchor(argument, part.name == u"HOME" ? CommandWord::Anchor::Home : CommandWord::Anchor::Current,
                  next == nullptr || next->text.startsWith('/'));
        return;
    }
    const bool isNumber = isVariable && (part.name == u"?" || part.name == u"$" || part.name == u"#");
    argument.isNeverFlag = argument.isNeverFlag || (isNumber && argument.text.isEmpty());
    argument.computeFrom(argument.text.size());
    argument.text += part.text;
    // "$@" is several words even in quotes, and so is "${x:-$@}".
    const bool isList = !part.name.isEmpty() && part.text.contains('@');
    argument.maySplit = argument.maySplit || (!how.isWhole && !isNumber && (!part.isQuoted || isList));
    argument.holdsSecret = argument.holdsSecret || isListed(u"@secret-variables", part.name.toUpper());
}

CommandWord commandWordOf(const WordParts& parts, Expansion how) {
    const bool isGlob = !how.isWhole && std::ranges::any_of(parts, [&](const Part& part) {
        return isBareText(part) && std::ranges::any_of(part.text, isGlobCharacter) &&
               (parts.size() > 1 || part.text != u"[");
    });
    CommandWord argument;
    for (const Part& part : parts) {
        const Part* next = &part == &parts.back() ? nullptr : &part + 1;
        const qsizetype start = argument.text.size();
        if (isBareText(part)) {
            addBareText(argument, part.text, next == nullptr, how);
        } else if (part.kind == Part::Kind::Text) {
            argument.text += part.text;
        } else {
            addExpansion(argument, part, next, how);
        }
        if (isGlob) {
            const QStringView added = QStringView(argument.text).mid(start);
            argument.pattern += isBareText(part) ? added.toString() : escapedForGlob(added);
        }
    }
    argument.mayRepeat = isGlob;
    return argument;
}

/// Where the character `index` of the text is in its pattern.
qsizetype indexInPattern(QStringView pattern, qsizetype index) {
    qsizetype at = 0;
    for (; index > 0 && at < pattern.size(); --index) {
        at += pattern[at] == '\\' ? 2 : 1;
    }
    return at;
}

} // namespace

QStringView CommandWord::knownStart() const {
    const QStringView start = QStringView(text).left(computedAt);
    return isGlob() ? start.first(std::ranges::find_if(start, isGlobCharacter) - start.begin()) : start;
}

CommandWord CommandWord::after(qsizetype count) const {
    CommandWord rest = *this;
    rest.text = text.mid(count);
    rest.pattern = pattern.mid(indexInPattern(pattern, count));
    rest.computedAt = isComputed() ? std::max<qsizetype>(computedAt - count, 0) : -1;
    rest.anchorAt -= count;
    rest.anchor = rest.anchorAt < 0 ? Anchor::None : anchor;
    return rest;
}

CommandWord CommandWord::before(qsizetype count) const {
    CommandWord start = *this;
    start.text = text.left(count);
    start.pattern = count > knownStart().size() ? pattern.left(indexInPattern(pattern, count)) : QString();
    start.computedAt = computedAt < count ? computedAt : -1;
    start.anchor = anchorAt < count ? anchor : Anchor::None;
    return start;
}

void CommandWord::computeFrom(qsizetype index) {
    computedAt = isComputed() ? std::min(computedAt, index) : index;
}

void expandWord(const detect::shell::Word& word, Expansion how, CommandWords& arguments) {
    const WordParts& parts = word.parts;
    if (how.isWhole || !hasBraceList(parts)) {
        arguments.push_back(commandWordOf(parts, how));
        return;
    }
    // Braces can put a variable together, as in {$,}X.
    const bool hasDollar = std::ranges::any_of(
        parts, [](const Part& part) { return isBareText(part) && part.text.contains('$'); });
    const bool isSimple = parts.size() == 1 && !hasDollar && parts[0].text.size() <= maxBracedLength;
    const QStringList texts = isSimple ? expandedBraces(parts[0].text) : QStringList();
    for (const QString& text : texts) {
        arguments.push_back(commandWordOf({{.text = text}}, how));
    }
    if (texts.isEmpty()) {
        CommandWord& argument = arguments.emplace_back(commandWordOf(parts, how));
        argument.computeFrom(argument.text.indexOf('{'));
        argument.mayRepeat = true;
        argument.maySplit = argument.maySplit || hasDollar;
    }
}

QString escapedForGlob(QStringView text) {
    QString pattern;
    for (const QChar c : text) {
        if (isGlobCharacter(c) || c == ']' || c == '\\') {
            pattern += '\\';
        }
        pattern += c;
    }
    return pattern;
}

bool matchesStars(QStringView pattern, QStringView text) {
    qsizetype star = pattern.indexOf(u'*');
    if (star < 0 || !text.startsWith(pattern.first(star))) {
        return star < 0 && pattern == text;
    }
    for (qsizetype at = star;;) {
        pattern = pattern.mid(star + 1);
        star = pattern.indexOf(u'*');
        if (star < 0) {
            return pattern.isEmpty() || text.mid(at).endsWith(pattern);
        }
        at = text.indexOf(pattern.first(star), at);
        if (at < 0) {
            return false;
        }
        at += star;
    }
}

} // namespace toolsluice::effects

#include "core/effects/commands/command_entry.h"

#include "core/effects/commands/command.h"
#include "core/effects/commands/command_line.h"
#include "core/effects/commands/open_end.h"
#include "core/effects/commands/windows_line.h"
#include "core/effects/paths/normal_path.h"

#include <QRegularExpression>

#include <algorithm>
#include <mutex>

namespace toolsluice::effects {

/// An entry that is words.
struct CommandPattern {
    CommandWords words;
    bool admitsMore = false;
    Invocation call;
};

namespace {

Result<CommandPattern> parseCommandPattern(const QString& text) {
    const detect::shell::Script script = detect::shell::parse(text);
    if (!script.unclear.isEmpty()) {
        return failure(QString("This entry cannot be read: %1.").arg(script.unclear));
    }
    const std::vector<detect::shell::Node>& nodes = script.root.children;
    if (nodes.size() != 1 || nodes[0].kind != detect::shell::Node::Kind::Simple || nodes[0].words.empty() ||
        !nodes[0].redirects.empty() || !nodes[0].assignments.empty()) {
        return failure("Write one program and its words, such as \"npm test *\". Each command of a line is "
                       "judged alone, so leave out pipes, redirects and assignments.");
    }
    CommandPattern pattern;
    for (const detect::shell::Word& word : nodes[0].words) {
        expandWord(word, {}, pattern.words);
    }
    if (std::ranges::any_of(pattern.words, &CommandWord::isComputed)) {
        return failure("An entry cannot hold a computed word. End it with * to cover any more words.");
    }
    pattern.admitsMore = pattern.words.back().pattern == u"*";
    pattern.words.resize(pattern.words.size() - (pattern.admitsMore ? 1 : 0));
    if (!pattern.words.empty()) {
        pattern.call = readInvocationAsTyped(pattern.words);
    }
    return pattern;
}

/// The entry as cmd.exe or PowerShell would read it. `posix` gives its words if they are not plain ones.
CommandPattern windowsPatternOf(const QString& text, CommandPattern posix) {
    constexpr Syntax syntax{System::Windows, ShellDialect::PowerShell};
    CommandPattern pattern = std::move(posix);
    if (const WindowsLine line = splitWindowsLine(text, syntax.shell);
        line.unclear.isEmpty() && !line.commands.empty()) {
        pattern.words = line.commands[0];
        pattern.admitsMore = pattern.words.back().text == u"*";
        pattern.words.resize(pattern.words.size() - (pattern.admitsMore ? 1 : 0));
    }
    if (!pattern.words.empty()) {
        pattern.call = readInvocationAsTyped(pattern.words, syntax);
    }
    return pattern;
}

bool isReadAsOnWindows(const Invocation& call) {
    return call.syntax.shell != ShellDialect::Posix || call.isOfWindows();
}

Match matchIf(bool holds, Match otherwise = Match::No) {
    return holds ? Match::Yes : otherwise;
}

Match matchWord(const QString& wanted, const CommandWord& word, bool isOnWindows) {
    if (word.maySplit) {
        return Match::Maybe;
    }
    if (matchesStars(wanted, word.text) ||
        (word.text.contains('/') && matchesStars(lexicalPath(wanted), lexicalPath(word.text))) ||
        (isOnWindows && matchesStars(normalPath(wanted.toLower(), System::Windows),
                                     normalPath(word.text.toLower(), System::Windows)))) {
        return Match::Yes;
    }
    if (!word.isComputed() && !word.isGlob()) {
        return Match::No;
    }
    const QStringView known = word.knownStart();
    const QStringView fixed = QStringView(wanted).left(wanted.indexOf('*'));
    const bool startsAlike =
        fixed.startsWith(known) || (fixed.size() < wanted.size() && known.startsWith(fixed));
    // Of globs, only the simplest are told apart.
    const bool isExcluded = !word.isComputed() && fixed.size() == wanted.size() && !word.text.contains('?') &&
                            !word.text.contains('[') && !matchesStars(word.text, wanted);
    return startsAlike && !isExcluded ? Match::Maybe : Match::No;
}

/// An entry's operand may be the value of a flag that is not known to take one.
Match matchOperand(const QString& wanted, const Invocation& call) {
    Match best = call.hasSplitWord ? Match::Maybe : Match::No;
    for (const Item& item : call.items) {
        if (item.isOperand() || (item.hasValue && item.spec == nullptr)) {
            best = std::max(best, matchWord(wanted, item.value, call.syntax.isWindows()));
        }
    }
    for (const Item& item : call.implied) {
        if (item.kind == ValueKind::Branch || item.kind == ValueKind::Export) {
            best = std::max(best, matchWord(wanted, item.value, call.syntax.isWindows()));
        }
    }
    return best;
}

/// Nothing says whether `-rf` is one flag of an unknown program or two, so both readings count.
bool hasLetters(QStringView flag, const Invocation& call) {
    constexpr qsizetype maxLetters = 3;
    if (call.form != nullptr || flag.startsWith(u"--") || flag.size() > maxLetters + 1) {
        return false;
    }
    return std::ranges::all_of(flag.mid(1), [&](QChar letter) {
        return std::ranges::any_of(call.items, [&](const Item& item) {
            return !item.flag.startsWith(u"--") && item.flag.contains(letter);
        });
    });
}

Match matchFlag(const Item& wanted, const Invocation& call) {
    Match best = matchIf(!wanted.hasValue && hasLetters(wanted.flag, call),
                         call.hasComputedFlag ? Match::Maybe : Match::No);
    const Match asOperand =
        wanted.hasValue && wanted.spec == nullptr ? matchOperand(wanted.value.text, call) : Match::No;
    for (const Item& item : call.items) {
        if (item.isOperand() || !matchesStars(wanted.flag, item.flag)) {
            continue;
        }
        if (!wanted.hasValue) {
            return Match::Yes;
        }
        best =
            std::max(best, item.hasValue ? matchWord(wanted.value.text, item.value, call.syntax.isWindows())
                                         : asOperand);
    }
    return best;
}

/// Whether `longer` is another name of `shorter`, as `docker container rm` is of `docker rm`.
bool isLongName(const Invocation& longer, const Invocation& shorter) {
    return shorter.subcommands.size() == 1 && longer.subcommands.size() == 2 &&
           longer.form->shortName == shorter.subcommands[0].text;
}

Match matchSubcommands(const Invocation& wanted, const Invocation& call) {
    if (isLongName(wanted, call) || isLongName(call, wanted)) {
        return Match::Yes;
    }
    for (std::size_t place = 0; place < wanted.subcommands.size(); ++place) {
        const QString& name = wanted.subcommands[place].text;
        if (place < call.subcommands.size() && matchesStars(name, call.subcommands[place].text)) {
            continue;
        }
        const bool mayBeLater = call.hasUnsureSubcommand && matchOperand(name, call) != Match::No;
        const bool mayBeComputed = call.hasComputedSubcommand && place + 1 >= call.subcommands.size();
        return mayBeLater || mayBeComputed ? Match::Maybe : Match::No;
    }
    return Match::Yes;
}

Match patternRestricts(const CommandPattern& pattern, const Invocation& call) {
    if (pattern.words.empty()) {
        return Match::Yes;
    }
    if (!matchesStars(pattern.call.program, call.program)) {
        return Match::No;
    }
    Match match = matchSubcommands(pattern.call, call);
    if (match != Match::Yes) {
        return match;
    }
    for (const Item& wanted : pattern.call.items) {
        match = std::min(match, wanted.isOperand() ? matchOperand(wanted.value.text, call)
                                                   : matchFlag(wanted, call));
    }
    return match;
}

/// Beside a path, another ending is another file.
QString programOnWindows(const QString& word) {
    const QString path = word.toLower().replace('\\', '/');
    return path.contains('/') ? path : plainProgramName(path);
}

bool patternAdmits(const CommandPattern& pattern, const Command& command) {
    const CommandWords& words = command.words;
    const auto isSame = [&](const CommandWord& wanted, const CommandWord& word) {
        const bool isSameText = &word == words.data() && command.call.syntax.isWindows()
                                    ? programOnWindows(wanted.text) == programOnWindows(word.text)
                                    : wanted.text == word.text;
        return !word.isComputed() && isSameText && wanted.anchor == word.anchor &&
               wanted.isGlob() == word.isGlob();
    };
    const std::size_t count = pattern.words.size();
    return (pattern.admitsMore ? words.size() >= count : words.size() == count) &&
           std::ranges::equal(pattern.words, std::span(words).first(count), isSame);
}

/// It is called by the name that resources/commands knows, and not by a path.
bool isCalledPlainly(const Command& command) {
    const Invocation& call = command.call;
    if (call.form == nullptr) {
        return false;
    }
    const QString& word = command.words.front().text;
    const QString name = call.syntax.isWindows() ? plainProgramName(word) : word;
    return name == call.program || (call.isOfWindows() && name == call.form->name);
}

bool isReadOnlyCommand(const Command& command) {
    return command.call.isReadOnly && isCalledPlainly(command) &&
           std::ranges::none_of(command.words, &CommandWord::holdsSecret);
}

/// The command whose words an `allow` entry must match, or null if none can.
const Command* admittedAs(const Command& command) {
    if (command.isAltered || command.words.empty() || !command.call.unclear.isEmpty()) {
        return nullptr;
    }
    return command.launcher ? command.launcher.get() : &command;
}

/// The lines of a file of dangerous commands. Each is parsed when its program is first met, since that parses
/// the program's flags too.
class DangerousCommands {
public:
    explicit DangerousCommands(const char* file)
        : m_lines(commandDataLines(file)), m_patterns(m_lines.size()) {}

    Match restrict(const Invocation& call) {
        Match match = Match::No;
        for (qsizetype index = 0; index < m_lines.size(); ++index) {
            const QString& line = m_lines[index];
            if (matchesStars(QStringView(line).left(line.indexOf(' ')), call.program)) {
                auto& pattern = m_patterns[index];
                std::call_once(pattern.first, [&] {
                    pattern.second =
                        call.isOfWindows() ? windowsPatternOf(line, {}) : parseCommandPattern(line).value();
                });
                match = std::max(match, patternRestricts(pattern.second, call));
            }
        }
        return match;
    }

private:
    QStringList m_lines;
    std::vector<std::pair<std::once_flag, CommandPattern>> m_patterns;
};

Match isDangerousCommand(const Command& command) {
    if (command.call.isOfWindows()) {
        static DangerousCommands ofWindows("dangerous-windows.txt");
        return std::max(command.isDangerous, ofWindows.restrict(command.call));
    }
    static DangerousCommands common("dangerous.txt");
    return std::max(command.isDangerous, common.restrict(command.call));
}

QStringList flagNamesWhere(const Form& form, bool FlagSpec::*mark) {
    QStringList names;
    for (const FlagSpec& flag : form.flags) {
        if (flag.*mark) {
            names << flag.name.toString();
        }
    }
    names.sort();
    names.removeDuplicates();
    return names;
}

void describeReadOnlyForms(const Form& form, const QString& name, QStringList& lines) {
    const QStringList required = flagNamesWhere(form, &FlagSpec::makesReadOnly);
    const QStringList refused = flagNamesWhere(form, &FlagSpec::isUnsafe);
    if (form.is(Trait::ReadOnly) || !required.isEmpty()) {
        QString line = name;
        if (!form.is(Trait::ReadOnly)) {
            line += " with " + required.join(" or ");
        } else if (!form.inspector.isEmpty() || !form.refusedOperands.isEmpty() ||
                   !form.onlyOperands.isEmpty() ||
                   std::ranges::any_of(form.operands, &OperandSpec::isUnsafe)) {
            line += ", where it only reads";
        }
        lines << (refused.isEmpty() ? line : line + "; not with " + refused.join(", "));
    }
    QList<QStringView> spellings = form.subcommands.keys();
    std::sort(spellings.begin(), spellings.end());
    for (const QStringView spelling : spellings) {
        if (const Form& child = *form.subcommands[spelling]; child.name == spelling) {
            describeReadOnlyForms(child, name + ' ' + spelling.toString(), lines);
        }
    }
}

} // namespace

struct CommandEntry::Parts {
    enum class Kind { Words, ReadOnly, Dangerous };

    /// Made when a command of Windows first meets it.
    const CommandPattern& windowsPattern() const {
        std::call_once(once, [this] { ofWindows = windowsPatternOf(text, pattern); });
        return ofWindows;
    }

    Kind kind = Kind::Words;
    QString text;
    CommandPattern pattern;
    mutable std::once_flag once;
    mutable CommandPattern ofWindows;
};

Result<CommandEntry> CommandEntry::parse(const QString& text) {
    const auto made = std::make_shared<Parts>();
    Parts& parts = *made;
    parts.text = text;
    if (text == u"@read-only" || text == u"@dangerous") {
        parts.kind = text == u"@read-only" ? Parts::Kind::ReadOnly : Parts::Kind::Dangerous;
    } else if (text.trimmed().startsWith('@')) {
        return failure(QString("There is no set %1 of commands. Write @read-only or @dangerous.").arg(text));
    } else if (Result<CommandPattern> pattern = parseCommandPattern(text)) {
        parts.pattern = std::move(*pattern);
    } else if (text.endsWith('\\') && !parts.windowsPattern().words.empty()) {
        parts.pattern = parts.windowsPattern();
    } else {
        return failure(pattern.error());
    }
    CommandEntry entry;
    entry.m_parts = made;
    return entry;
}

Match CommandEntry::restricts(const Command& command) const {
    if (m_parts->kind == Parts::Kind::Words) {
        return std::max(patternRestricts(m_parts->pattern, command.call),
                        isReadAsOnWindows(command.call)
                            ? patternRestricts(m_parts->windowsPattern(), command.call)
                            : Match::No);
    }
    return m_parts->kind == Parts::Kind::ReadOnly ? matchIf(command.call.isReadOnly)
                                                  : isDangerousCommand(command);
}

bool CommandEntry::admits(const Command& command) const {
    const Command* judged = admittedAs(command);
    if (judged == nullptr) {
        return false;
    }
    if (m_parts->kind == Parts::Kind::Words) {
        return patternAdmits(isReadAsOnWindows(judged->call) ? m_parts->windowsPattern() : m_parts->pattern,
                             *judged);
    }
    return m_parts->kind == Parts::Kind::ReadOnly ? isReadOnlyCommand(*judged)
                                                  : isDangerousCommand(*judged) == Match::Yes;
}

bool isPlainWrapper(const Command& command) {
    return command.isWrapper && !command.isAltered && !command.launcher && command.call.hasOnlySafeFlags &&
           command.call.unclear.isEmpty() && isCalledPlainly(command) &&
           (!command.call.hasComputedFlag || command.call.is(Trait::Shell));
}

std::optional<QString> entryAdmitting(const Command& command) {
    const Command* judged = admittedAs(command);
    // An entry would admit `python3` with any other here-document too.
    if (judged == nullptr || judged->readsDocument) {
        return std::nullopt;
    }
    const Invocation& call = judged->call;
    // A subcommand says what is done, unless it runs what follows or has a form that destroys work.
    const std::size_t named = call.subcommands.size() + 1;
    // Nor may a use that only reads let in one that writes, as `git log` would `git log --output=FILE`.
    const bool admitsMore =
        named > 1 && !(call.isReadOnly && canChangeWithMoreWords(*call.form)) &&
        call.form->name == call.subcommands.back().text && call.commands.empty() &&
        !isListed(u"@exact-subcommands", call.form->name) &&
        std::ranges::none_of(std::span(judged->words).first(named),
                             [](const CommandWord& word) { return word.text.startsWith('-'); });
    const std::size_t count = admitsMore ? named : judged->words.size();
    QStringList texts;
    for (const CommandWord& word : std::span(judged->words).first(count)) {
        texts << (word.isLiteral() ? quotedWord(word.text) : word.text);
    }
    const QString text = texts.join(' ') + (admitsMore ? " *" : "");
    const Result<CommandPattern> pattern = parseCommandPattern(text);
    const bool isRight = pattern && !text.startsWith('@') && pattern->admitsMore == admitsMore &&
                         CommandEntry::parse(text).value().admits(command);
    return isRight ? std::optional(text) : std::nullopt;
}

std::optional<QString> entryRestricting(const Command& command) {
    if (command.call.program.isEmpty() || command.call.program.contains('*')) {
        return std::nullopt;
    }
    QString text = quotedWord(command.call.program);
    for (const CommandWord& subcommand : command.call.subcommands) {
        text += subcommand.isLiteral() ? ' ' + quotedWord(subcommand.text) : QString();
    }
    const Result<CommandEntry> entry = CommandEntry::parse(text);
    return entry && entry->restricts(command) == Match::Yes ? std::optional(text) : std::nullopt;
}

QStringList describeReadOnlyCommands() {
    QStringList lines;
    for (const QStringView name : knownPrograms()) {
        describeReadOnlyForms(*findProgram(name), name.toString(), lines);
    }
    for (const QStringView name : knownWindowsPrograms()) {
        describeReadOnlyForms(*findWindowsProgram(name), "On Windows, " + name.toString(), lines);
    }
    return lines << "--help or --version alone, of a known program";
}

QStringList describeDangerousCommands() {
    return commandDataLines("dangerous.txt")
           << "git checkout or git restore of the whole working tree, as with \".\""
           << "dd, cp, tee, shred or a redirect that writes to a device"
           << "anything piped into a shell"
           << "a download that a shell or an interpreter runs"
           << commandDataLines("dangerous-windows.txt")
                  .replaceInStrings(QRegularExpression("^"), "On Windows, ");
}

} // namespace toolsluice::effects

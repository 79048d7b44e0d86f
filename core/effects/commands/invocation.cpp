#include "core/effects/commands/invocation.h"

#include "core/effects/commands/inspectors.h"
#include "core/effects/commands/windows_line.h"

#include <algorithm>
#include <array>

namespace toolsluice::effects {

namespace {

constexpr std::size_t maxCommandItems = 4096;

bool mayBeFlag(const CommandWord& word) {
    return word.maySplit || (word.computedAt == 0 && !word.isNeverFlag);
}

bool looksLikeFlag(QStringView text) {
    return text.size() > 1 && text[0] == '-' && (text[1] == '-' || text[1].isLetter());
}

/// Sorts words into subcommands, flags and operands, as getopt and its like do.
class WordSorter {
public:
    WordSorter(Invocation& call, std::span<const CommandWord> words)
        : m_call(call), m_words(words), m_takesFlags(!call.is(Trait::NoFlags)) {}

    /// Whether each subcommand is known.
    bool run() {
        m_call.items.reserve(std::min(m_words.size(), maxCommandItems));
        if (m_call.is(Trait::BareFlags) && m_words.size() > 1 && m_words[1].isLiteral() &&
            !m_words[1].text.startsWith('-')) {
            addLetters(m_words[m_next++], 0);
        }
        while (m_next < m_words.size() && hasRoom()) {
            const CommandWord& word = take();
            if (m_takesFlags && m_call.isOfWindows() && word.text.startsWith('/')) {
                addSwitches(word);
            } else if (!m_takesFlags || !word.knownStart().startsWith(u'-') || word.text == u"-") {
                addOperand(word);
            } else if (word.text == u"--" && !m_call.is(Trait::OneDash)) {
                m_takesFlags = false;
                m_followsDashes = true;
            } else if (m_call.isOfWindows()) {
                addWindowsFlag(word, findParameter(word.text.section(':', 0, 0).toLower()));
            } else if (m_call.form == nullptr || m_call.is(Trait::OneDash) || word.text.startsWith(u"--")) {
                addLongFlag(word);
            } else {
                addLetters(word, 1);
            }
        }
        return m_isKnown;
    }

private:
    bool hasRoom() {
        if (m_call.items.size() >= maxCommandItems) {
            m_call.unclear = QString("it has more than %1 flags and operands").arg(maxCommandItems);
        }
        return m_call.items.size() < maxCommandItems;
    }

    bool awaitsSubcommand() const {
        return m_call.form != nullptr && m_isKnown && m_operands == 0 && !m_call.form->subcommands.isEmpty();
    }

    const CommandWord& take() {
        const CommandWord& word = m_words[m_next++];
        if (word.maySplit) {
            m_call.hasSplitWord = true;
            m_call.hasComputedFlag = m_call.hasComputedFlag || m_takesFlags;
            m_call.hasComputedSubcommand = m_call.hasComputedSubcommand || awaitsSubcommand();
        }
        return word;
    }

    bool addSubcommand(const CommandWord& word) {
        m_call.hasComputedSubcommand = m_call.hasComputedSubcommand || word.isComputed() || word.isGlob();
        m_call.hasUnsureSubcommand = m_call.hasUnknownFlag || m_followsDashes;
        if (const std::shared_ptr<Form> form =
                m_call.form->subcommands.value(m_call.isOfWindows() ? word.text.toLower() : word.text)) {
            m_call.form = form.get();
            m_call.subcommands.push_back({.text = form->name.toString()});
            m_takesFlags = !form->is(Trait::NoFlags);
            return true;
        }
        if (!m_call.form->operands.empty()) {
            return false;
        }
        m_isKnown = false;
        m_call.subcommands.push_back(word);
        m_call.imply(ValueKind::Word, word);
        return true;
    }

    bool startsCommand() const {
        if (m_call.form == nullptr || m_operands >= m_call.form->operands.size()) {
            return false;
        }
        return m_call.form->operands[m_operands].kind == ValueKind::Command && !m_call.has(FlagRole::Lookup);
    }

    void addOperand(const CommandWord& word) {
        if (m_call.is(Trait::TakesAssignments) && word.knownStart().contains(u'=')) {
            m_takesFlags = false;
            m_call.imply(ValueKind::Export, word);
            return;
        }
        if (startsCommand()) {
            m_call.commands.emplace_back(m_words.begin() + static_cast<qsizetype>(m_next) - 1, m_words.end());
            for (--m_next; m_next < m_words.size(); ++m_next) {
                m_call.items.push_back(
                    {.hasValue = true, .value = m_words[m_next], .kind = ValueKind::Command});
            }
            return;
        }
        m_call.hasComputedFlag = m_call.hasComputedFlag || (m_takesFlags && mayBeFlag(word));
        if (awaitsSubcommand() && addSubcommand(word)) {
            return;
        }
        // The other words of a glob would take the place of the command.
        m_call.hasSplitWord = m_call.hasSplitWord ||
                              (word.mayRepeat && m_call.is(Trait::Wrapper) && !m_call.form->hasCommandFlag);
        ++m_operands;
        m_call.items.push_back(
            {.hasValue = true, .value = word, .kind = ValueKind::Word, .followsDashes = m_followsDashes});
        m_takesFlags = m_takesFlags && !m_call.is(Trait::FlagsFirst);
    }

    Item& addFlag(QStringView spelling, const FlagSpec* spec) {
        m_call.hasUnknownFlag = m_call.hasUnknownFlag || spec == nullptr;
        if (spec != nullptr ? spec->isUnsafe : !m_call.is(Trait::AnyFlag)) {
            m_call.hasOnlySafeFlags = false;
        }
        return m_call.items.emplace_back(Item{.flag = (spec != nullptr ? spec->name : spelling).toString(),
                                              .spec = spec,
                                              .kind = spec != nullptr ? spec->kind : ValueKind::Word});
    }

    void takeValue(Item& item) {
        using enum FlagSpec::Takes;
        if (item.spec == nullptr || item.spec->takes == Nothing || item.spec->takes == AttachedValue) {
            return;
        }
        if (item.kind == ValueKind::Command) {
            takeCommand();
            return;
        }
        for (int count = item.spec->takes == Value ? 1 : 2; count > 0 && m_next < m_words.size(); --count) {
            item.value = take();
            item.hasValue = true;
            // If the program takes no value there after all, this word is a flag that nobody has judged.
            if (looksLikeFlag(item.value.text) && !m_call.is(Trait::AnyFlag)) {
                m_call.hasOnlySafeFlags = false;
            }
        }
        // A glob or a range leaves its other words as operands.
        if (item.value.mayRepeat) {
            m_call.imply(ValueKind::Word, item.value);
            m_call.hasComputedSubcommand = m_call.hasComputedSubcommand || awaitsSubcommand();
            m_call.hasSplitWord = true;
        }
    }

    /// The words after `find -exec`, up to `;` or `{} +`.
    void takeCommand() {
        CommandWords command;
        bool mayHaveEnded = false;
        while (m_next < m_words.size()) {
            const CommandWord& word = take();
            if (word.text == u";" ||
                (word.text == u"+" && !command.empty() && command.back().text == u"{}")) {
                break;
            }
            const FlagSpec* flag = m_call.form->findFlag(word.text);
            if (mayHaveEnded && flag != nullptr && (flag->isUnsafe || flag->kind == ValueKind::Command)) {
                m_call.unclear = "a computed word may end the command that it runs";
            }
            mayHaveEnded = mayHaveEnded || (!word.isLiteral() && word.knownStart().size() <= 1);
            command.push_back(word);
        }
        if (!command.empty()) {
            m_call.commands.push_back(std::move(command));
        }
    }

    const FlagSpec* findLongFlag(QStringView spelling) {
        if (m_call.form == nullptr) {
            return nullptr;
        }
        if (const FlagSpec* spec = m_call.form->findFlag(spelling)) {
            return spec;
        }
        if (m_call.is(Trait::OneDash)) {
            return spelling.startsWith(u"--") ? m_call.form->findFlag(spelling.mid(1)) : nullptr;
        }
        const FlagSpec* spec = spelling.size() > 2 ? m_call.form->findAbbreviated(spelling) : nullptr;
        if (spec != nullptr) {
            // It may as well be a flag of its own that the list lacks, so the next word may be an operand.
            m_call.hasUnknownFlag = true;
            m_call.hasOnlySafeFlags = m_call.hasOnlySafeFlags && m_call.is(Trait::AnyFlag);
            if (spec->takes == FlagSpec::Takes::Value && m_next < m_words.size()) {
                m_call.imply(ValueKind::Word, m_words[m_next]);
            }
        }
        return spec;
    }

    void addLongFlag(const CommandWord& word) {
        const QStringView known = word.knownStart();
        const qsizetype equals = known.indexOf(u'=');
        if (equals < 0 && known.size() < word.text.size()) {
            m_call.hasComputedFlag = true;
        }
        const QStringView spelling = QStringView(word.text).left(equals);
        Item& item = addFlag(spelling, findLongFlag(spelling));
        if (equals < 0) {
            takeValue(item);
            return;
        }
        item.hasValue = true;
        item.value = word.after(equals + 1);
        noteAttachedCommand(item);
    }

    /// PowerShell takes any start of a parameter's name, and many programs a dash for their slash.
    const FlagSpec* findParameter(const QString& spelling) const {
        const FlagSpec* spec = m_call.form->findFlag(spelling);
        spec = spec != nullptr ? spec : m_call.form->findAbbreviated(spelling);
        return spec != nullptr ? spec : m_call.form->findFlag(QString('/' + spelling.sliced(1)));
    }

    /// `-Name value`, `-Name:value` or `/name:value`.
    void addWindowsFlag(const CommandWord& word, const FlagSpec* spec) {
        const qsizetype colon = word.text.indexOf(':');
        // If the shell is bash after all, `rm -xyz` is another program's flags.
        m_call.hasComputedFlag = m_call.hasComputedFlag || (spec == nullptr && !m_call.is(Trait::AnyFlag) &&
                                                            findProgram(m_call.form->name) != nullptr);
        Item& item = addFlag(word.text.left(colon).toLower(), spec);
        if (colon < 0 || (colon + 1 == word.text.size() && word.text.startsWith('-'))) {
            takeValue(item);
        } else {
            item.hasValue = true;
            item.value = windowsWordOf(word.text.sliced(colon + 1));
        }
    }

    /// `/s/q` is two switches. To PowerShell, any such word is a path.
    void addSwitches(const CommandWord& word) {
        const QString names = word.text.section(':', 0, 0).toLower();
        std::vector<const FlagSpec*> specs;
        for (const QString& name : names.split('/', Qt::SkipEmptyParts)) {
            specs.push_back(m_call.form->findFlag(QString('/' + name)));
        }
        if (specs.empty() || std::ranges::count(specs, nullptr) > 0) {
            if (!m_call.is(Trait::AnyFlag)) {
                m_call.unclear = "a word that starts with a slash may be a switch or a path";
            }
            addOperand(word);
            return;
        }
        std::for_each(specs.begin(), specs.end() - 1, [&](const FlagSpec* spec) { addFlag({}, spec); });
        addWindowsFlag(word, specs.back());
    }

    void noteAttachedCommand(const Item& item) {
        if (item.kind == ValueKind::Command) {
            m_call.commands.push_back({item.value});
        }
    }

    /// `-rf`, or with `start` 0 the `xzf` of tar, whose values all follow as words.
    void addLetters(const CommandWord& word, qsizetype start) {
        const qsizetype known = word.knownStart().size();
        for (qsizetype at = start; at < known && hasRoom(); ++at) {
            const std::array<QChar, 2> letters{'-', word.text[at]};
            const QStringView spelling(letters.data(), 2);
            const FlagSpec* spec = m_call.form->findFlag(spelling);
            if (spec == nullptr && word.text[at].isDigit()) {
                spec = m_call.form->findFlag(u"-#");
            }
            Item& item = addFlag(spelling, spec);
            const bool hasRest = start > 0 && at + 1 < word.text.size();
            if (hasRest && spec != nullptr && spec->takes != FlagSpec::Takes::Nothing) {
                item.hasValue = true;
                item.value = word.after(at + 1);
                // If the value is empty, the flag takes the next word.
                m_call.hasComputedFlag = m_call.hasComputedFlag || item.value.computedAt == 0;
                noteAttachedCommand(item);
                return;
            }
            takeValue(item);
        }
        m_call.hasComputedFlag = m_call.hasComputedFlag || known < word.text.size();
    }

    Invocation& m_call;
    std::span<const CommandWord> m_words;
    std::size_t m_next = 1;
    std::size_t m_operands = 0;
    bool m_takesFlags;
    bool m_followsDashes = false;
    bool m_isKnown = true;
};

ValueKind operandKindUnder(ValueKind kind, bool isInPlace, bool isRecursive) {
    if (isInPlace && kind == ValueKind::Read) {
        kind = ValueKind::Write;
    }
    if (isRecursive && (kind == ValueKind::Read || kind == ValueKind::Write)) {
        return kind == ValueKind::Read ? ValueKind::ReadTree : ValueKind::WriteInside;
    }
    return kind;
}

/// Gives each operand its kind. Returns whether a reading use may have them all.
bool assignOperandKinds(Invocation& call) {
    std::span<const OperandSpec> specs = call.form->operands;
    if (specs.empty()) {
        return true;
    }
    specs = specs.subspan(specs.size() > 1 && call.has(FlagRole::First) ? 1 : 0);
    specs = specs.first(specs.size() - (specs.size() > 1 && call.has(FlagRole::Target) ? 1 : 0));
    const bool isInPlace = call.has(FlagRole::InPlace);
    const bool isRecursive = call.has(FlagRole::Recursive);
    const bool hasUnsafe = std::ranges::any_of(specs, &OperandSpec::isUnsafe);
    const std::vector<Item*> operands = call.operands();
    bool areSafe = !hasUnsafe || !call.hasSplitWord;
    std::size_t place = 0;
    for (std::size_t index = 0; index < operands.size(); ++index) {
        Item& item = *operands[index];
        if (item.kind == ValueKind::Command) {
            break;
        }
        // A repeated kind leaves the last operands to the kinds after it.
        if (index > 0 && place + 1 < specs.size() &&
            (!specs[place].repeats || operands.size() - index < specs.size() - place)) {
            ++place;
        }
        const OperandSpec& spec = specs[place];
        item.kind = operandKindUnder(spec.kind == ValueKind::Command ? ValueKind::Text : spec.kind, isInPlace,
                                     isRecursive);
        const bool isSeveral = item.value.mayRepeat || item.value.maySplit;
        areSafe = areSafe && !spec.isUnsafe && !(hasUnsafe && isSeveral);
        // The other words of `grep $X` or `grep *` are files.
        if (isSeveral && place + 1 < specs.size() && spec.kind == ValueKind::Text &&
            specs[place + 1].kind == ValueKind::Read) {
            call.imply(ValueKind::Read, item.value).isPossible = true;
        }
    }
    return areSafe;
}

bool fitsOperandPatterns(const Form& form, const Item& item) {
    if (!item.isOperand() || (form.onlyOperands.isEmpty() && form.refusedOperands.isEmpty())) {
        return true;
    }
    const QString text = item.value.text.toLower();
    const auto matches = [&](QStringView pattern) { return matchesStars(pattern, text); };
    return !item.value.isComputed() && !item.value.isGlob() &&
           std::ranges::none_of(form.refusedOperands, matches) &&
           (form.onlyOperands.isEmpty() || std::ranges::any_of(form.onlyOperands, matches));
}

bool onlyReads(const Invocation& call, bool hasSafeOperands) {
    const bool hasReadingFlag = std::ranges::any_of(
        call.items, [](const Item& item) { return item.spec != nullptr && item.spec->makesReadOnly; });
    return (hasReadingFlag || (call.is(Trait::ReadOnly) && hasSafeOperands)) && call.hasOnlySafeFlags &&
           (!call.hasComputedFlag || call.is(Trait::AnyFlag)) && !call.hasComputedSubcommand &&
           !call.hasUnsureSubcommand &&
           (!call.is(Trait::NeedsOperand) || hasReadingFlag ||
            std::ranges::any_of(call.items, &Item::isOperand)) &&
           std::ranges::all_of(call.items,
                               [&](const Item& item) { return fitsOperandPatterns(*call.form, item); });
}

bool onlyAsksForHelp(const Invocation& call, const Form& program, std::span<const CommandWord> words) {
    if (words.size() != call.subcommands.size() + 2) {
        return false;
    }
    const QString& last = words.back().text;
    if (!call.subcommands.empty()) {
        return last == u"--help" && program.is(Trait::SubcommandHelp);
    }
    return last == u"--help" || last == u"--version" || program.helpFlags.contains(last);
}

void noteHiddenCommands(Invocation& call) {
    const bool runsOperands =
        (!call.commands.empty() || call.is(Trait::TakesAssignments)) && !call.form->hasCommandFlag;
    if (call.hasComputedSubcommand && call.form->parent == nullptr && call.form->operands.empty()) {
        call.unclear = "its subcommand is computed";
    } else if ((runsOperands && (call.hasComputedFlag || call.hasSplitWord)) ||
               (call.form->hasCommandFlag && call.hasComputedFlag &&
                std::ranges::any_of(call.items, [](const Item& item) { return item.value.maySplit; }))) {
        call.unclear = "a computed word may change what it runs";
    } else if (runsOperands && call.hasUnknownFlag && !call.is(Trait::AnyFlag)) {
        call.unclear = "a flag that is not known may change what it runs";
    } else if (call.has(FlagRole::Opaque) || (call.is(Trait::Opaque) && !call.isReadOnly)) {
        call.unclear = "it can make the shell run something else";
    }
}

/// Each shell prefers its own commands. Git Bash also runs those of Windows, and any shell can start theirs.
const Form* findProgramIn(const QString& name, const QString& file, Syntax syntax) {
    const Form* common = findProgram(name);
    const bool prefersWindows =
        syntax.shell != ShellDialect::Posix ||
        (common == nullptr && (syntax.isWindows() || isListed(u"@windows-shells", file)));
    const Form* own = prefersWindows ? findWindowsProgram(name) : nullptr;
    // `cat.exe` is no alias but a file, most likely Git's.
    if (own != nullptr && file != name && !isListed(u"@windows-programs", name)) {
        return file.endsWith(u".exe") ? common : nullptr;
    }
    return own != nullptr ? own : common;
}

/// A denial holds for a script of that name too.
QString programNameOf(QString file) {
    while (file.size() > 2 && file.endsWith('.')) {
        file.chop(1);
    }
    return file.endsWith(u".bat") || file.endsWith(u".ps1") ? file.chopped(4) : plainProgramName(file);
}

} // namespace

QString plainProgramName(const QString& name) {
    const QString lower = name.toLower();
    const bool hasEnding = lower.endsWith(u".exe") || lower.endsWith(u".cmd") || lower.endsWith(u".com");
    return hasEnding ? lower.chopped(4) : lower;
}

const Item* Invocation::find(QStringView flag) const {
    const auto found =
        std::find_if(items.rbegin(), items.rend(), [&](const Item& item) { return item.flag == flag; });
    return found == items.rend() ? nullptr : &*found;
}

bool Invocation::has(FlagRole role) const {
    return std::ranges::any_of(
        items, [&](const Item& item) { return item.spec != nullptr && item.spec->role == role; });
}

std::vector<Item*> Invocation::operands() {
    std::vector<Item*> found;
    for (Item& item : items) {
        if (item.isOperand()) {
            found.push_back(&item);
        }
    }
    return found;
}

Item& Invocation::imply(ValueKind kind, CommandWord value) {
    return implied.emplace_back(Item{.hasValue = true, .value = std::move(value), .kind = kind});
}

Invocation readInvocation(std::span<const CommandWord> words, Syntax syntax) {
    const QString& written = words.front().text;
    qsizetype start = written.lastIndexOf('/') + 1;
    if (syntax.isWindows() || syntax.shell != ShellDialect::Posix) {
        start =
            std::max({start, written.lastIndexOf('\\') + 1, written.indexOf(':') == 1 ? qsizetype(2) : 0});
    }
    const QString file = written.mid(start).toLower();
    Invocation call{.program = programNameOf(file), .syntax = syntax, .hasPath = start > 0};
    const Form* program = findProgramIn(call.program, file, syntax);
    call.form = program;
    if (call.isOfWindows() && !program->shortName.isEmpty()) {
        call.program = program->shortName.toString();
    }
    const bool isKnown = WordSorter(call, words).run();
    if (program == nullptr) {
        return call;
    }
    if (isKnown && (!program->isOfWindows || call.is(Trait::Shell)) &&
        onlyAsksForHelp(call, *program, words)) {
        call.isReadOnly = true;
        call.commands.clear();
        std::ranges::for_each(call.items, [](Item& item) { item.kind = ValueKind::Text; });
        return call;
    }
    call.isReadOnly = isKnown && onlyReads(call, assignOperandKinds(call));
    noteHiddenCommands(call);
    inspect(call);
    if (call.hasComputedFlag && call.form->hasWritingFlag) {
        call.imply(ValueKind::Write, words.front()).unclear =
            "a computed word may be a flag that writes a file";
    }
    return call;
}

Invocation readInvocationAsTyped(std::span<const CommandWord> words, Syntax syntax) {
    CommandWords plain;
    for (const CommandWord& word : words) {
        plain.push_back({.text = word.text});
    }
    return readInvocation(plain, syntax);
}

} // namespace toolsluice::effects

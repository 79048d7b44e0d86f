#include "core/effects/commands/word_sorter.h"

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

} // namespace

bool sortWords(Invocation& call, std::span<const CommandWord> words) {
    return WordSorter(call, words).run();
}

} // namespace toolsluice::effects

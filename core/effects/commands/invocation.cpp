#include "core/effects/commands/invocation.h"

#include "core/effects/commands/inspectors.h"
#include "core/effects/commands/word_sorter.h"

#include <algorithm>

namespace toolsluice::effects {

namespace {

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
    const bool isKnown = sortWords(call, words);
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

#pragma once

#include "core/effects/commands/command_word.h"
#include "core/effects/commands/programs.h"
#include "core/effects/syntax.h"

#include <span>

namespace toolsluice::effects {

/// A flag, an operand, or something that an inspector found inside one.
struct Item {
    /// The first spelling of a known flag, and else as written. Empty for an operand.
    QString flag;
    /// Null for an operand and for a flag that is not known.
    const FlagSpec* spec = nullptr;
    bool hasValue = false;
    CommandWord value;
    ValueKind kind = ValueKind::Text;
    /// It is an operand after `--`.
    bool followsDashes = false;
    /// It meets only the `deny` and `ask` entries.
    bool isPossible = false;
    /// Why the thing that it stands for cannot be told.
    QString unclear;

    bool isOperand() const { return flag.isEmpty(); }
};

/// A program's words, sorted by what resources/commands knows of it.
struct Invocation {
    /// The base name, in lower case, as some disks ignore case, and without .exe or the like. For an alias of
    /// cmd.exe or PowerShell, the command that it stands for.
    QString program;
    Syntax syntax;
    /// The program is given by a path.
    bool hasPath = false;
    /// The innermost subcommand that is known, or the program. Null if that is not known.
    const Form* form = nullptr;
    /// Each by its first spelling. The last may be one that is not known.
    CommandWords subcommands;
    /// The flags and operands, in their order.
    std::vector<Item> items;
    /// Files, hosts and branches that are no word of their own, such as one in a sed script.
    std::vector<Item> implied;
    /// The commands that it starts.
    std::vector<CommandWords> commands;

    bool isReadOnly = false;
    /// Each flag is known, and none writes or runs anything.
    bool hasOnlySafeFlags = true;
    bool hasUnknownFlag = false;
    /// A computed word may be any flag.
    bool hasComputedFlag = false;
    /// A computed word may be any number of words.
    bool hasSplitWord = false;
    /// An unknown flag or `--` stands before a subcommand, which may therefore be none.
    bool hasUnsureSubcommand = false;
    /// A computed word stands at or before the place of a subcommand.
    bool hasComputedSubcommand = false;
    /// It is a shell or an interpreter that takes its program from standard input.
    bool runsInput = false;
    /// It runs a download, or throws away all uncommitted work.
    bool isDangerous = false;
    /// Its `commands` run in a folder that is not known.
    bool runsElsewhere = false;
    /// Why what it runs cannot be told.
    QString unclear;

    bool is(Trait trait) const { return form != nullptr && form->is(trait); }
    bool isOfWindows() const { return form != nullptr && form->isOfWindows; }
    /// The last use of the flag with this first spelling.
    const Item* find(QStringView flag) const;
    bool has(QStringView flag) const { return find(flag) != nullptr; }
    bool has(FlagRole role) const;
    std::vector<Item*> operands();
    Item& imply(ValueKind kind, CommandWord value);
};

/// `words` is not empty, and starts with the program.
Invocation readInvocation(std::span<const CommandWord> words, Syntax syntax = {});
/// The same, with each expansion and glob taken as plain text.
Invocation readInvocationAsTyped(std::span<const CommandWord> words, Syntax syntax = {});

/// In lower case, and without an ending that Windows would add by itself.
QString plainProgramName(const QString& name);

} // namespace toolsluice::effects

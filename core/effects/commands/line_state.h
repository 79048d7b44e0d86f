#pragma once

#include "core/effects/commands/known_output.h"
#include "core/effects/commands/variables.h"

// A line is followed as the shell would run it. walk_syntax.cpp follows its structure and walk_commands.cpp
// each command, and they call each other, since a command such as `eval` holds a line.
namespace toolsluice::effects {

/// What a command inherits from those around it.
struct Surroundings {
    ShellDialect shell = ShellDialect::Posix;
    ShellBases bases{ShellBase()};
    std::shared_ptr<const Command> launcher;
    /// The here-document that is its input.
    std::shared_ptr<const CommandWord> document;
    /// The line that it is part of, as written.
    QStringView source;
    /// What is piped straight into it, if that is known.
    std::shared_ptr<const KnownOutput> input;
    /// Variables from before this are another shell's.
    Variables::Mark scope = 0;
    int wrappers = 0;
    bool isPiped = false;
    bool readsDownload = false;
    bool isAltered = false;
    bool writesDevice = false;
    bool knowsFolders = true;

    Surroundings from(const ShellBases& others) const {
        Surroundings moved = *this;
        // No bases are left after `exit`. What follows is still reported.
        moved.bases = others.isEmpty() ? bases : others;
        return moved;
    }
};

/// Where the shell may be after a command.
struct Aftermath {
    ShellBases onSuccess;
    ShellBases onFailure;
    /// All that it prints, if that is known.
    std::shared_ptr<const KnownOutput> output;

    ShellBases either() const { return unitedBases(onSuccess, onFailure); }
};

inline Aftermath stayingIn(const ShellBases& bases) {
    return {bases, bases};
}

/// What has been found so far.
struct LineState {
    Variables variables;
    EffectList list;
    Effects unreadable;
    std::vector<std::shared_ptr<Command>> commands;
    /// These two never go back, not even after a subshell.
    bool isAltered = false;
    bool knowsFolders = true;
    /// How many `cd` and how many downloads have been seen.
    int moves = 0;
    int downloads = 0;
};

Aftermath walkText(LineState& line, QStringView text, const Surroundings& around);
Aftermath runCommand(LineState& line, CommandWords words, const QString& text, Surroundings around);

/// Whether assigning `NAME` or `NAME=value` may change what runs.
bool assignVariable(LineState& line, const CommandWord& word, bool isExported, const QString& text,
                    bool& knowsFolders);
/// Notes that the line may do anything.
void addUnreadable(LineState& line, QStringView text, const QString& reason);
QString joinedWords(const CommandWords& words);

} // namespace toolsluice::effects

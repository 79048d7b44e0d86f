#pragma once

#include "core/effects/commands/command_word.h"
#include "core/effects/syntax.h"

namespace toolsluice::effects {

/// A line for cmd.exe or PowerShell. It is clear only if it is one command of plain words.
struct WindowsLine {
    /// In an unclear line these are a guess, which is good enough for `deny`. None is empty.
    std::vector<CommandWords> commands;
    /// The words after `>`.
    CommandWords written;
    QString unclear;
};

/// A word with a wildcard is computed, since each program expands it in its own way.
CommandWord windowsWordOf(const QString& text);

/// Takes time linear in `text`.
WindowsLine splitWindowsLine(QStringView text, ShellDialect shell);

} // namespace toolsluice::effects

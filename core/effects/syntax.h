#pragma once

#include "core/base/system.h"

namespace toolsluice::effects {

enum class ShellDialect {
    Posix,
    /// What is read of it means the same to PowerShell, so it also stands for "one of the two".
    Cmd,
    PowerShell,
};

/// How the paths and the command lines of a call are written.
struct Syntax {
    /// Whose style its paths have.
    System system = System::Linux;
    ShellDialect shell = ShellDialect::Posix;

    bool isWindows() const { return system == System::Windows; }
};

/// For a server that does not say which shell it uses.
constexpr Syntax usualSyntaxOf(System system) {
    return {system, system == System::Windows ? ShellDialect::Cmd : ShellDialect::Posix};
}

} // namespace toolsluice::effects

#pragma once

#include "core/effects/commands/invocation.h"

// What flags and operands alone cannot say of a program, such as what a sed script does. An inspector
// corrects the kinds of items, implies others, and may take back `isReadOnly`.
namespace toolsluice::effects {

/// Runs the inspector that the program's entry names, if any. The program is known.
void inspect(Invocation& call);

void inspectAwk(Invocation& call);
void inspectJq(Invocation& call);
void inspectSed(Invocation& call);
/// Whether a jq or yq filter uses a word that reads the environment or a file. `.env` is only a key.
bool reachesOutsideFilter(QStringView filter);

void inspectGit(Invocation& call);
void inspectGh(Invocation& call);

void inspectWindowsShell(Invocation& call);
/// For every command of windows.txt.
void inspectWindowsPaths(Invocation& call);

} // namespace toolsluice::effects

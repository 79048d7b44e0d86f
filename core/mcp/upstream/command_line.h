#pragma once

#include "core/base/result.h"
#include "core/mcp/upstream/source.h"
#include "core/platform/this_system.h"

namespace toolsluice::mcp {

/// Splits a command line as people type it or paste it from a README: quotes (smart ones too), backslashes,
/// continued lines, comments, a `$ ` prompt, `~`, $HOME, and leading NAME=value words, which become the
/// environment. No shell runs it, so pipes, redirections and other $VARIABLES are errors. `folder` is left
/// empty. On Windows a backslash is plain, and %USERPROFILE% is the home folder.
Result<CommandSource> splitCommandLine(const QString& line, System system = platform::thisSystem);

/// Quotes `words` so that splitCommandLine(), or a POSIX shell, reads them back unchanged. On Windows
/// that holds for its own shells too, unless a word has a sign that is special to them.
QString joinCommandLine(const QStringList& words, System system = platform::thisSystem);
/// The environment, the program and its arguments. It shows secrets: see displayText().
QString joinCommandLine(const CommandSource& source);

} // namespace toolsluice::mcp

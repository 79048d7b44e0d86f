#pragma once

#include "core/base/result.h"
#include "core/mcp/upstream/source.h"

namespace toolsluice::mcp {

/// Splits a command line as people type it or paste it from a README: quotes (smart ones too), backslashes,
/// continued lines, comments, a `$ ` prompt, `~`, $HOME, and leading NAME=value words, which become the
/// environment. No shell runs it, so pipes, redirections and other $VARIABLES are errors. `folder` is left
/// empty.
Result<CommandSource> splitCommandLine(const QString& line);

/// Quotes `words` so that splitCommandLine(), or a POSIX shell, reads them back unchanged.
QString joinCommandLine(const QStringList& words);
/// The environment, the program and its arguments. It shows secrets: see displayText().
QString joinCommandLine(const CommandSource& source);

} // namespace toolsluice::mcp

#pragma once

#include "app/cli/command.h"

namespace toolsluice::cli {

/// Runs the command that `arguments` name, or prints the help, the version or a usage error.
ExitCode dispatch(const QStringList& arguments);

} // namespace toolsluice::cli

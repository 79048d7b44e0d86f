#pragma once

#include "core/platform/child_process.h"

#include <optional>

namespace toolsluice::sandbox {

/// A server's command as its entry has it. The environment is only the entry's, and the folder may be empty.
using Command = platform::Launch;

/// `env A=B PROGRAM` is PROGRAM with one more variable.
Command withoutEnvPrefix(Command command);

/// Why no sandbox can hold this command, whatever the system.
std::optional<QString> obstacleTo(const Command& command);

/// The launch that the server would have without a sandbox, with an absolute program and folder.
Result<platform::Launch> unconfinedLaunchOf(const Command& command);

} // namespace toolsluice::sandbox

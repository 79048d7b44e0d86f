#pragma once

#include "core/effects/effect.h"
#include "core/json/json_fwd.h"

namespace toolsluice::effects {

/// The effects of a command argument, which is a line or an array of words. `holder` is the object that it is
/// a member of, whose `args`, `env` and `shell` also decide what runs.
Effects readCommandArgument(const Json& command, const Json& holder);

/// What stands for a command that cannot be read, and so may do anything.
Effects unreadableCommand(const QString& text, const QString& why);

} // namespace toolsluice::effects

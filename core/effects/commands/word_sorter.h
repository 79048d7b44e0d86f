#pragma once

#include "core/effects/commands/invocation.h"

namespace toolsluice::effects {

/// Fills in the subcommands and items of `call`, whose `form` is its program's. `words` starts with that
/// program. Returns whether each subcommand is known.
bool sortWords(Invocation& call, std::span<const CommandWord> words);

} // namespace toolsluice::effects

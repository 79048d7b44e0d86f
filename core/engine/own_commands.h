#pragma once

#include "core/effects/effect.h"

namespace toolsluice::engine {

/// Whether it starts one of our programs in a way that may loosen protection or go around it. Only commands
/// that are known to be harmless pass, so a new one is denied until it is listed. Also whether it is one of
/// a client's `offCommands`.
bool mayLoosenProtection(const effects::Command& command);

} // namespace toolsluice::engine

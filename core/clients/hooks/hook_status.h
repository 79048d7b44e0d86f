#pragma once

#include "core/clients/hooks/hook_entry.h"
#include "core/clients/hooks/hooks.h"

namespace toolsluice::clients {

/// Whether the client would run a hook that stands in its file as `entry`, and what the user must do for
/// that.
FoundHook describeHook(const Setting& setting, const HookSite& site, const HookEntry& entry,
                       std::optional<Instant> lastRun, PathFinder& paths);

} // namespace toolsluice::clients

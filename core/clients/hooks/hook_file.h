#pragma once

#include "core/clients/hooks/hook_entry.h"

// The file that holds a hook, be it settings or a plugin.
namespace toolsluice::clients {

/// A missing file has no entry. A plugin that is not ours is an error.
Result<HookEntry> readHookFile(const Setting& setting, const HookSite& site);
/// Whether a file that readHookFile() refuses seems to hold our hook.
bool mayHoldOurHook(const HookSite& site);
/// Empty if the file may be rewritten or made.
std::optional<Error> hookWriteObstacle(const HookSite& site);

/// The entry as writeHookFile() would leave it.
Result<HookEntry> plannedHookEntry(const Setting& setting, const HookSite& site);
/// Makes the file and its folders if need be.
Result<> writeHookFile(const Setting& setting, const HookSite& site);
/// The outermost of the file and its folders that is missing. Empty if the file exists.
QString outermostMissing(const HookSite& site);
/// `created` is what outermostMissing() gave before the hook went in. It goes again, unless it has come to
/// hold anything else.
Result<> clearHookFile(const Setting& setting, const HookSite& site, const QString& created);

} // namespace toolsluice::clients

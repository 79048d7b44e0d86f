#pragma once

#include "core/store/db/database.h"

namespace toolsluice::store {

/// What an error of the kind CorruptStore tells the user.
constexpr QLatin1String corruptionCause(
    "it is corrupt. Set it aside in the app, or move it away, to start a new one with an empty log and all "
    "limits unused");

/// This check is quick, but misses damage deeper in the file.
bool failsToOpenAsCorrupt(Database& database);

/// Reads the whole file. False for one that is only locked or out of reach.
bool isCorrupt(Database& database);

/// Renames the file and its write-ahead log, and returns its new path. Every process then starts a new one.
/// Refuses an undamaged database, whose limits would be reset for nothing.
Result<QString> setAsideIfCorrupt(Database& database, Instant now);

} // namespace toolsluice::store

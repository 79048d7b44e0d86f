#pragma once

#include "core/store/db/database.h"

namespace toolsluice::store {

/// This check is quick, but misses damage deeper in the file.
bool failsToOpenAsCorrupt(Database& database);

/// Reads the whole file. False for one that is only locked or out of reach.
bool isCorrupt(Database& database);

/// Renames the file and its write-ahead log, and returns its new path. Every process then starts a new one.
/// Refuses an undamaged database, whose limits would be reset for nothing.
Result<QString> setAsideIfCorrupt(Database& database, Instant now);

} // namespace toolsluice::store

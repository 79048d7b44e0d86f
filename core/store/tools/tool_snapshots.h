#pragma once

#include "core/base/clock.h"
#include "core/store/db/database.h"
#include "core/tool/tool.h"

namespace toolsluice::store {

/// The last whole tool list that a server gave.
struct ToolSnapshot {
    /// When the list was first seen as it now is.
    Instant seenAt;
    std::vector<Tool> tools;
};

/// Also remembers each definition: see reviewTools(). An unchanged list costs no write.
Result<> saveToolSnapshot(Database& database, const QString& server, const ToolSnapshot& snapshot);

/// Empty if the server's tools were never seen. A built-in server has those that are known, and then those of
/// noteNewBuiltInTool().
Result<std::optional<ToolSnapshot>> loadToolSnapshot(Database& database, const QString& server);

/// The names in a server's stored list, without the cost of reading the definitions.
Result<QStringList> loadToolNames(Database& database, const QString& server);

/// Adds a tool that a hook has met to a built-in server's list, with the names and types of these arguments,
/// so that rules can be built for it. A known tool and known arguments cost no write. See withBareName() for
/// `title`.
Result<> noteNewBuiltInTool(Database& database, const QString& server, const QString& tool,
                            const Json& arguments, Instant now, const QString& title = {});

/// Also forgets which definitions were accepted.
Result<> removeToolSnapshot(Database& database, const QString& server);

} // namespace toolsluice::store

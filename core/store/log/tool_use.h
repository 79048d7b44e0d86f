#pragma once

#include "core/store/db/database.h"

#include <QHash>
#include <QSet>

namespace toolsluice::store {

/// Which tools agents have called, whatever became of the calls.
struct ToolUse {
    struct OfServer {
        Instant firstCall;
        QSet<QString> tools;
    };

    QHash<QString, OfServer> servers;
    /// The newest row that has been looked at.
    qint64 throughId = 0;
};

/// Adds to `known` the rows that came after it. The first reading goes through the whole log.
Result<ToolUse> readToolUse(Database& database, ToolUse known = {});

} // namespace toolsluice::store

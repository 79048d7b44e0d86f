#include "core/store/log/tool_use.h"

#include "core/store/log/log_query.h"

namespace toolsluice::store {

Result<ToolUse> readToolUse(Database& database, ToolUse known) {
    const Result<qint64> newest = newestLogId(database);
    if (!newest) {
        return failure(newest.error());
    }
    // Ids only go back when the log has been emptied or replaced.
    ToolUse use = *newest < known.throughId ? ToolUse() : std::move(known);
    const auto add = [&](const Row& row) {
        const Instant first = timeFromStored(row.value(2));
        ToolUse::OfServer& server = use.servers[row.value(0).toString()];
        server.firstCall = server.tools.isEmpty() ? first : std::min(server.firstCall, first);
        server.tools.insert(row.value(1).toString());
    };
    return database
        .execute("SELECT server, tool, min(time) FROM calls WHERE id > ? AND id <= ? "
                 "AND method = 'tools/call' GROUP BY server, tool",
                 {use.throughId, *newest}, add)
        .map([&] {
            use.throughId = *newest;
            return use;
        });
}

} // namespace toolsluice::store

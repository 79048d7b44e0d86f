#include "core/store/tools/tool_snapshots.h"

#include "core/json/json.h"
#include "core/store/tools/tool_changes.h"

namespace toolsluice::store {

namespace {

/// Where tools share a name, only the first is stored.
QByteArray storedToolList(const std::vector<Tool>& tools) {
    QByteArrayList definitions;
    QSet<QString> names;
    for (const Tool& tool : tools) {
        if (!names.contains(tool.name)) {
            names << tool.name;
            definitions << compactJson(*tool.definition);
        }
    }
    return '[' + definitions.join(',') + ']';
}

} // namespace

Result<> saveToolSnapshot(Database& database, const QString& server, const ToolSnapshot& snapshot) {
    const QByteArray list = storedToolList(snapshot.tools);
    const auto same =
        database.integer("SELECT 1 FROM tool_snapshots WHERE server = ? AND tools = ?", {server, list});
    if (same && same->has_value()) {
        return {};
    }
    const auto replace = [&] {
        return database.execute(
            "INSERT OR REPLACE INTO tool_snapshots (server, time, tools) VALUES (?, ?, ?)",
            {server, storedTime(snapshot.seenAt), list});
    };
    // The review comes first: a tool is new only if there was a snapshot before it.
    return reviewTools(database, server, snapshot.tools, snapshot.seenAt)
        .and_then([](const ToolReview& review) { return review.remembered; })
        .and_then([&] { return database.write(replace); })
        .and_then([&] { return touchToolStamp(database.home()); });
}

Result<std::optional<ToolSnapshot>> loadToolSnapshot(Database& database, const QString& server) {
    Result<std::optional<ToolSnapshot>> snapshot;
    const auto read = [&](const Row& row) {
        snapshot =
            parseJson(row.value(1).toByteArray()).and_then(readToolList).map([&](std::vector<Tool> tools) {
                return std::optional(ToolSnapshot{timeFromStored(row.value(0)), std::move(tools)});
            });
    };
    return database.execute("SELECT time, tools FROM tool_snapshots WHERE server = ?", {server}, read)
        .and_then([&] { return std::move(snapshot); });
}

Result<> removeToolSnapshot(Database& database, const QString& server) {
    const auto removeFrom = [&](const QString& table) {
        return database.execute(QString("DELETE FROM %1 WHERE server = ?").arg(table), {server});
    };
    const auto removeAll = [&] {
        return removeFrom("tool_snapshots")
            .and_then([&] { return removeFrom("accepted_tools"); })
            .and_then([&] { return removeFrom("changed_tools"); });
    };
    return database.write(removeAll).and_then([&] { return touchToolStamp(database.home()); });
}

} // namespace toolsluice::store

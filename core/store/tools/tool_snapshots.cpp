#include "core/store/tools/tool_snapshots.h"

#include "core/effects/built_in_tools.h"
#include "core/json/json.h"
#include "core/json/json_scanner.h"
#include "core/store/config/built_in_servers.h"
#include "core/store/tools/called_tools.h"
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

Result<> replaceSnapshot(Database& database, const QString& server, const QByteArray& list, Instant time) {
    return database.execute("INSERT OR REPLACE INTO tool_snapshots (server, time, tools) VALUES (?, ?, ?)",
                            {server, storedTime(time), list});
}

Result<std::optional<ToolSnapshot>> readSnapshot(Database& database, const QString& server) {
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

std::optional<ToolSnapshot> withKnownTools(const QString& client, ToolSnapshot met) {
    const effects::BuiltInTools& known = effects::BuiltInTools::of(client);
    std::vector<Tool> tools = known.definitions();
    for (Tool& tool : met.tools) {
        if (known.find(tool.name) == nullptr) {
            tool.builtInOf = client;
            tools.push_back(std::move(tool));
        }
    }
    return ToolSnapshot{met.seenAt, std::move(tools)};
}

} // namespace

Result<> saveToolSnapshot(Database& database, const QString& server, const ToolSnapshot& snapshot) {
    const QByteArray list = storedToolList(snapshot.tools);
    const auto same =
        database.integer("SELECT 1 FROM tool_snapshots WHERE server = ? AND tools = ?", {server, list});
    if (same && same->has_value()) {
        return {};
    }
    const auto replace = [&] { return replaceSnapshot(database, server, list, snapshot.seenAt); };
    // The review comes first: a tool is new only if there was a snapshot before it.
    return reviewTools(database, server, snapshot.tools, snapshot.seenAt)
        .and_then([](const ToolReview& review) { return review.remembered; })
        .and_then([&] { return database.write(replace); })
        .and_then([&] { return touchToolStamp(database.home()); });
}

Result<std::optional<ToolSnapshot>> loadToolSnapshot(Database& database, const QString& server) {
    const std::optional<QString> client = clientOfBuiltInServer(database.home(), server);
    return readSnapshot(database, server).map([&](std::optional<ToolSnapshot> stored) {
        return client ? withKnownTools(*client, stored.value_or(ToolSnapshot())) : std::move(stored);
    });
}

Result<QStringList> loadToolNames(Database& database, const QString& server) {
    QStringList names;
    const auto read = [&](const Row& row) {
        const QByteArray list = row.value(0).toByteArray();
        JsonScanner scanner(list);
        for (scanner.enterArray(); scanner.nextItem() && scanner.enterObject();) {
            while (scanner.nextMember()) {
                const bool isName = scanner.keyIs("name");
                if (const QByteArrayView value = scanner.skipValue(); isName) {
                    names << decodeJsonString(value).value_or(QString());
                }
            }
        }
    };
    return database.execute("SELECT tools FROM tool_snapshots WHERE server = ?", {server}, read).map([&] {
        return names;
    });
}

Result<> noteNewBuiltInTool(Database& database, const QString& server, const QString& tool,
                            const Json& arguments, Instant now, const QString& title) {
    const auto grownList = [&] {
        return readSnapshot(database, server).map([&](const std::optional<ToolSnapshot>& stored) {
            return withCalledTool(stored.value_or(ToolSnapshot()).tools, tool, arguments, title);
        });
    };
    if (const auto grown = grownList(); !grown || !*grown) {
        return grown.map([](const auto&) {});
    }
    // It is read again under the lock, since another hook may have met another tool.
    const auto grow = [&] {
        return grownList().and_then([&](const std::optional<std::vector<Tool>>& tools) {
            return tools ? replaceSnapshot(database, server, storedToolList(*tools), now) : Result<>();
        });
    };
    return database.write(grow).and_then([&] { return touchToolStamp(database.home()); });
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

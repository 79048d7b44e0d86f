#include "core/store/tools/tool_changes.h"

#include "core/base/files.h"
#include "core/json/json.h"
#include "core/risk/classify.h"

#include <QUuid>

#include <algorithm>

namespace toolsluice::store {

namespace {

struct ListedTool {
    const Tool* tool;
    QByteArray fingerprint;
};

/// The fingerprints that are stored for one server, by tool.
struct StoredFingerprints {
    QMultiHash<QString, QByteArray> accepted;
    QMultiHash<QString, QByteArray> waiting;

    bool isFirstSeen(const ListedTool& seen) const { return !accepted.contains(seen.tool->name); }
    bool isChange(const ListedTool& seen) const {
        return !isFirstSeen(seen) && !accepted.contains(seen.tool->name, seen.fingerprint);
    }
    bool isUnrecordedChange(const ListedTool& seen, Freshness freshness) const {
        return isChange(seen) &&
               (freshness == Freshness::Fresh ? !waiting.contains(seen.tool->name, seen.fingerprint)
                                              : !waiting.contains(seen.tool->name));
    }
};

Result<> readFingerprints(Database& database, const QString& server, StoredFingerprints& stored) {
    StoredFingerprints found;
    const auto read = [&](const Row& row) {
        (row.value(0).toBool() ? found.accepted : found.waiting)
            .insert(row.value(1).toString(), row.value(2).toByteArray());
    };
    return database
        .execute("SELECT 1, tool, fingerprint FROM accepted_tools WHERE server = ? UNION ALL "
                 "SELECT 0, tool, fingerprint FROM changed_tools WHERE server = ?",
                 {server, server}, read)
        .map([&] { stored = std::move(found); });
}

/// `sql` selects one column, the definition.
Result<std::vector<Tool>> readDefinitions(Database& database, const QString& sql,
                                          const QVariantList& values) {
    QByteArrayList definitions;
    const auto read = [&](const Row& row) { definitions << row.value(0).toByteArray(); };
    return database.execute(sql, values, read).and_then([&] {
        const QByteArray list = '[' + definitions.join(',') + ']';
        return parseJson(list).and_then(readToolList);
    });
}

Result<std::vector<ToolChange>> assessChanges(Database& database, const QString& server,
                                              const std::vector<Tool>& changed) {
    std::vector<ToolChange> changes;
    for (const Tool& tool : changed) {
        const auto accepted = readDefinitions(
            database, "SELECT definition FROM accepted_tools WHERE server = ? AND tool = ? ORDER BY time",
            {server, tool.name});
        if (!accepted) {
            return failure(accepted.error());
        }
        if (!accepted->empty()) {
            changes.push_back({accepted->back(), tool, risk::assessChange(*accepted, tool)});
        }
    }
    return changes;
}

Result<> insertAccepted(Database& database, const QString& server, const ListedTool& seen, Instant now,
                        bool isNew) {
    return database.execute(
        "INSERT OR IGNORE INTO accepted_tools (server, tool, fingerprint, time, is_new, definition) "
        "VALUES (?, ?, ?, ?, ?, ?)",
        {server, seen.tool->name, seen.fingerprint, storedTime(now), isNew,
         compactJson(*seen.tool->definition)});
}

Result<> insertWaiting(Database& database, const QString& server, const ListedTool& seen) {
    return database.execute(
        "INSERT OR REPLACE INTO changed_tools (server, tool, fingerprint, definition) VALUES (?, ?, ?, ?)",
        {server, seen.tool->name, seen.fingerprint, compactJson(*seen.tool->definition)});
}

Result<> deleteWaiting(Database& database, const QString& server, const ListedTool& seen) {
    return database.execute("DELETE FROM changed_tools WHERE server = ? AND tool = ? AND fingerprint = ?",
                            {server, seen.tool->name, seen.fingerprint});
}

Result<> recordListedTools(Database& database, const QString& server, const std::vector<ListedTool>& listed,
                           const StoredFingerprints& stored, Instant now, Freshness freshness) {
    const auto snapshot = database.integer("SELECT 1 FROM tool_snapshots WHERE server = ?", {server});
    if (!snapshot) {
        return failure(snapshot.error());
    }
    Result<> recorded;
    for (const ListedTool& seen : listed) {
        if (recorded && stored.isFirstSeen(seen)) {
            recorded = insertAccepted(database, server, seen, now, snapshot->has_value());
        } else if (recorded && stored.isUnrecordedChange(seen, freshness)) {
            recorded = insertWaiting(database, server, seen);
        }
    }
    return recorded;
}

Result<> writeAndStamp(Database& database, const std::function<Result<>()>& work) {
    return database.write(work).and_then([&] { return touchToolStamp(database.home()); });
}

} // namespace

Result<ToolReview> reviewTools(Database& database, const QString& server, const std::vector<Tool>& tools,
                               Instant now, Freshness freshness) {
    std::vector<ListedTool> listed;
    listed.reserve(tools.size());
    for (const Tool& tool : tools) {
        listed.push_back({&tool, risk::fingerprintOf(tool)});
    }
    StoredFingerprints stored;
    if (const Result<> read = readFingerprints(database, server, stored); !read) {
        return failure(read.error());
    }
    const auto isUnrecorded = [&](const ListedTool& seen) {
        return stored.isFirstSeen(seen) || stored.isUnrecordedChange(seen, freshness);
    };
    Result<> remembered;
    if (std::ranges::any_of(listed, isUnrecorded)) {
        // Read again under the lock: another process may have seen these tools first.
        remembered = writeAndStamp(database, [&] {
            return readFingerprints(database, server, stored).and_then([&] {
                return recordListedTools(database, server, listed, stored, now, freshness);
            });
        });
    }
    std::vector<Tool> changed;
    for (const ListedTool& seen : listed) {
        if (stored.isChange(seen)) {
            changed.push_back(*seen.tool);
        }
    }
    return assessChanges(database, server, changed).map([&](std::vector<ToolChange> changes) {
        return ToolReview{std::move(changes), remembered};
    });
}

Result<ToolChanges> loadToolChanges(Database& database, const QString& server) {
    QSet<QString> newTools;
    const auto readName = [&](const Row& row) { newTools << row.value(0).toString(); };
    return database.execute("SELECT tool FROM accepted_tools WHERE server = ? AND is_new", {server}, readName)
        .and_then([&] {
            return readDefinitions(
                database, "SELECT definition FROM changed_tools WHERE server = ? ORDER BY tool", {server});
        })
        .and_then([&](const std::vector<Tool>& changed) { return assessChanges(database, server, changed); })
        .map([&](std::vector<ToolChange> changes) {
            return ToolChanges{std::move(changes), newTools};
        });
}

Result<> acceptToolChanges(Database& database, const QString& server, const ToolChanges& pending,
                           Instant now) {
    return writeAndStamp(database, [&] {
        Result<> done;
        for (const ToolChange& change : pending.changes) {
            const ListedTool seen{&change.changed, risk::fingerprintOf(change.changed)};
            done = done.and_then([&] { return insertAccepted(database, server, seen, now, false); })
                       .and_then([&] { return deleteWaiting(database, server, seen); });
        }
        for (const QString& name : pending.newTools) {
            done = done.and_then([&] {
                return database.execute("UPDATE accepted_tools SET is_new = 0 WHERE server = ? AND tool = ?",
                                        {server, name});
            });
        }
        return done;
    });
}

Result<> dismissToolChange(Database& database, const QString& server, const Tool& changed) {
    return writeAndStamp(database, [&] {
        return deleteWaiting(database, server, {&changed, risk::fingerprintOf(changed)});
    });
}

std::optional<QString> reasonToWithhold(const Config& config, const QString& server,
                                        const ToolChange& change) {
    const Server* settings = config.findKnownServer(server);
    risk::ChangeTolerance tolerance;
    if (settings != nullptr) {
        tolerance = {risk::chosenBadge(settings->badgeOverrides, change.changed.name),
                     settings->withholdsOnAnyChange};
    }
    return risk::reasonToWithhold(change.assessment, tolerance);
}

QString toolStampPath(const Home& home) {
    return home.dataFolder() + "/tools.stamp";
}

Result<> touchToolStamp(const Home& home) {
    return writeFileAtomically(toolStampPath(home), QUuid::createUuid().toByteArray(),
                               NewFileAccess::OwnerOnly);
}

} // namespace toolsluice::store

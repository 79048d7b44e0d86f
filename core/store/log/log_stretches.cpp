#include "core/store/log/log_stretches.h"

#include "core/store/log/text_sketch.h"

#include <QThread>

#include <algorithm>
#include <map>

namespace toolsluice::store {

namespace {

constexpr int pauseBetweenSummariesMs = 5;

using TimesByStretch = std::map<qint64, Stretch::Times>;

Result<TimesByStretch> summarisedTimes(Database& database, qint64 firstId, qint64 lastId) {
    TimesByStretch all;
    const auto add = [&](const Row& row) {
        all[row.value(0).toLongLong()] = {timeFromStored(row.value(1)), timeFromStored(row.value(2))};
    };
    return database
        .execute("SELECT number, earliest, latest FROM stretches WHERE number BETWEEN ? AND ?",
                 {firstId / idsPerStretch, lastId / idsPerStretch}, add)
        .map([&] { return std::move(all); });
}

bool liesOutside(const Stretch::Times& times, const LogFilter& filter) {
    return (filter.since && times.latest < *filter.since) ||
           (filter.until && times.earliest >= *filter.until);
}

/// The stretch at one end of the ids. Those that hold no row are leapt over.
Result<std::optional<Stretch>> stretchAtEnd(Database& database, const TimesByStretch& summarised,
                                            qint64 firstId, qint64 lastId, LogOrder order) {
    const bool isNewest = order == LogOrder::NewestFirst;
    Result<std::optional<qint64>> id = std::optional(isNewest ? lastId : firstId);
    if (!summarised.contains(**id / idsPerStretch)) {
        id = database.integer(isNewest ? "SELECT max(id) FROM calls WHERE id BETWEEN ? AND ?"
                                       : "SELECT min(id) FROM calls WHERE id BETWEEN ? AND ?",
                              {firstId, lastId});
    }
    return id.map([&](std::optional<qint64> found) -> std::optional<Stretch> {
        if (!found) {
            return std::nullopt;
        }
        const qint64 number = *found / idsPerStretch;
        const auto summary = summarised.find(number);
        return Stretch{.number = number,
                       .firstId = std::max(firstId, number * idsPerStretch),
                       .lastId = std::min(lastId, number * idsPerStretch + (idsPerStretch - 1)),
                       .times = summary == summarised.end() ? std::nullopt : std::optional(summary->second)};
    });
}

Result<> insertSummary(Database& database, const Stretch& stretch) {
    const qint64 firstId = stretch.number * idsPerStretch;
    const QVariantList ids{firstId, firstId + idsPerStretch - 1};
    TextSketch sketch;
    return database
        .execute("SELECT CAST(tool || ' ' || method || ' ' || message || ' ' || arguments AS BLOB) "
                 "FROM calls WHERE id BETWEEN ? AND ?",
                 ids, [&](const Row& row) { sketch.add(row.value(0).toByteArray()); })
        .and_then([&] {
            return database.execute("INSERT INTO stretches SELECT ?, earliest, latest, ? FROM "
                                    "(SELECT min(time) AS earliest, max(time) AS latest FROM calls "
                                    "WHERE id BETWEEN ? AND ?) WHERE earliest IS NOT NULL",
                                    QVariantList{stretch.number, sketch.bytes()} + ids);
        })
        .and_then([&] {
            return database.execute("INSERT INTO tallies SELECT min(id), server, grant_label, tool, "
                                    "decision, approval, unenforced, count(*) FROM calls "
                                    "WHERE id BETWEEN ? AND ? GROUP BY 4, 2, 3, 5, 6, 7",
                                    ids);
        });
}

/// Another process may have got there first.
Result<> summariseStretch(Database& database, const Stretch& stretch) {
    return database.write([&] {
        return database.integer("SELECT number FROM stretches WHERE number = ?", {stretch.number})
            .and_then([&](std::optional<qint64> found) {
                return found ? Result<>() : insertSummary(database, stretch);
            });
    });
}

} // namespace

Result<> walkStretches(Database& database, const LogFilter& filter, LogOrder order,
                       const StretchVisitor& visit) {
    // Rows that come during the walk are left out, or it could take some and miss earlier ones.
    const Result<qint64> newest = newestLogId(database);
    if (!newest) {
        return failure(newest.error());
    }
    qint64 firstId = filter.afterId.value_or(-1) + 1;
    qint64 lastId = std::min(*newest, filter.beforeId.value_or(*newest + 1) - 1);
    const Result<TimesByStretch> summarised = summarisedTimes(database, firstId, lastId);
    if (!summarised) {
        return failure(summarised.error());
    }
    while (firstId <= lastId) {
        const auto next = stretchAtEnd(database, *summarised, firstId, lastId, order);
        if (!next || !*next) {
            return next.map([](const std::optional<Stretch>&) {});
        }
        const Stretch& stretch = **next;
        const Result<bool> goesOn =
            stretch.times && liesOutside(*stretch.times, filter) ? true : visit(stretch);
        if (!goesOn || !*goesOn) {
            return goesOn.map([](bool) {});
        }
        if (order == LogOrder::NewestFirst) {
            lastId = stretch.firstId - 1;
        } else {
            firstId = stretch.lastId + 1;
        }
    }
    return {};
}

Result<qint64> summariseLog(Database& database, const StopCheck& isStopped) {
    qint64 made = 0;
    const auto visit = [&](const Stretch& stretch) -> Result<bool> {
        if (stretch.times) {
            return true;
        }
        if (made++ > 0) {
            // SQLite keeps no queue of writers, so those that wait need a gap.
            QThread::msleep(pauseBetweenSummariesMs);
        }
        return summariseStretch(database, stretch).map([&] { return !isStopped || !isStopped(); });
    };
    return newestLogId(database)
        .and_then([&](qint64 newest) {
            const LogFilter full{.beforeId = newest - newest % idsPerStretch};
            return walkStretches(database, full, LogOrder::NewestFirst, visit);
        })
        .map([&] { return made; });
}

} // namespace toolsluice::store

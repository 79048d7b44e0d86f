#include "core/store/log/stretch_query.h"

#include <algorithm>
#include <array>
#include <set>

// The parts of log_query.h that sum the log up.
namespace toolsluice::store {

namespace {

constexpr std::size_t mostLoggedNames = 1000;

/// Counts into buckets of time. The filter must let no row through that lies outside them.
class BucketCounter {
public:
    BucketCounter(Database& database, const LogFilter& filter, Instant start, Duration length, int count)
        : m_database(database), m_filter(filter), m_query(database, filter), m_start(start), m_length(length),
          m_buckets(static_cast<std::size_t>(std::max(count, 0))) {}

    Result<std::vector<LogCounts>> count(const StopCheck& isStopped) {
        const auto visit = [&](const Stretch& stretch) {
            return addSummary(stretch)
                .and_then([&](bool isCounted) { return isCounted ? false : m_query.mayFit(stretch); })
                .and_then([&](bool needsRows) {
                    return needsRows ? checkNotStopped(isStopped).and_then([&] { return addRows(stretch); })
                                     : Result<>();
                })
                .map([] { return true; });
        };
        return walkStretches(m_database, m_filter, LogOrder::NewestFirst, visit).map([&] {
            return m_buckets;
        });
    }

private:
    qint64 bucketOf(Instant time) const { return m_buckets.size() == 1 ? 0 : (time - m_start) / m_length; }

    void add(qint64 bucket, const LogCounts& counts) {
        LogCounts& sum = m_buckets.at(static_cast<std::size_t>(bucket));
        sum = {sum.calls + counts.calls, sum.blocked + counts.blocked};
    }

    /// Returns whether the summary alone could tell.
    Result<bool> addSummary(const Stretch& stretch) {
        if (!stretch.times || !stretch.isWhole() || !m_filter.text.isEmpty()) {
            return false;
        }
        const auto [earliest, latest] = *stretch.times;
        const bool isWithin =
            earliest >= m_filter.since.value_or(earliest) && (!m_filter.until || latest < *m_filter.until);
        if (!isWithin || bucketOf(earliest) != bucketOf(latest)) {
            return false;
        }
        return m_query.tally(stretch).map([&, bucket = bucketOf(earliest)](std::optional<LogCounts> counts) {
            add(bucket, counts.value_or(LogCounts()));
            return counts.has_value();
        });
    }

    Result<> addRows(const Stretch& stretch) {
        static const QString select =
            QString("SELECT min(time), count(*), sum(%1), (time - ?) / ? AS bucket").arg(blockedCondition);
        return m_query.readRows(stretch, select, {storedTime(m_start), qint64{m_length.count()}},
                                " GROUP BY bucket", [&](const Row& row) {
                                    add(bucketOf(timeFromStored(row.value(0))),
                                        {row.value(1).toLongLong(), row.value(2).toLongLong()});
                                    return true;
                                });
    }

    Database& m_database;
    const LogFilter& m_filter;
    StretchQuery m_query;
    Instant m_start;
    Duration m_length;
    std::vector<LogCounts> m_buckets;
};

} // namespace

Result<LogCounts> countLog(Database& database, const LogFilter& filter) {
    return BucketCounter(database, filter, Instant(), Duration::max(), 1)
        .count({})
        .map([](const std::vector<LogCounts>& buckets) { return buckets.front(); });
}

Result<std::vector<LogCounts>> countLogByTime(Database& database, LogFilter filter, Instant start,
                                              Duration bucketLength, int bucketCount,
                                              const StopCheck& isStopped) {
    filter.since = start;
    filter.until = start + bucketLength * bucketCount;
    return BucketCounter(database, filter, start, bucketLength, bucketCount).count(isStopped);
}

Result<LoggedNames> loggedNames(Database& database, const LoggedNames& known) {
    const Result<qint64> newest = newestLogId(database);
    if (!newest) {
        return failure(newest.error());
    }
    // Ids only go back when the log has been emptied or replaced.
    LoggedNames names = *newest < known.throughId ? LoggedNames() : known;
    const std::array lists{&names.servers, &names.grants, &names.tools};
    std::array<std::set<QString>, lists.size()> sets;
    const auto note = [&](std::size_t kind, const QString& name) {
        if (!name.isEmpty() && sets.at(kind).insert(name).second && sets.at(kind).size() > mostLoggedNames) {
            sets.at(kind).erase(std::prev(sets.at(kind).end()));
        }
    };
    const auto noteRow = [&](const Row& row) {
        for (std::size_t kind = 0; kind < sets.size(); ++kind) {
            note(kind, row.value(static_cast<int>(kind)).toString());
        }
    };
    const auto readNames = [&](const QString& table, qint64 firstId, qint64 lastId) {
        return database.execute("SELECT DISTINCT server, grant_label, tool FROM " + table +
                                    " WHERE id BETWEEN ? AND ?",
                                {firstId, lastId}, noteRow);
    };
    const auto readUnsummarised = [&](const Stretch& stretch) {
        return (stretch.times ? Result<>() : readNames("calls", stretch.firstId, stretch.lastId)).map([] {
            return true;
        });
    };
    const LogFilter unread{.afterId = names.throughId, .beforeId = *newest + 1};
    return walkStretches(database, unread, LogOrder::OldestFirst, readUnsummarised)
        .and_then([&] { return readNames("tallies", names.throughId + 1, *newest); })
        .map([&] {
            for (std::size_t kind = 0; kind < sets.size(); ++kind) {
                for (const QString& name : *lists.at(kind)) {
                    note(kind, name);
                }
                *lists.at(kind) = QStringList(sets.at(kind).begin(), sets.at(kind).end());
            }
            names.throughId = *newest;
            return names;
        });
}

} // namespace toolsluice::store

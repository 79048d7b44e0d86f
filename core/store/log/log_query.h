#pragma once

#include "core/store/db/database.h"
#include "core/store/log/log_row.h"

namespace toolsluice::store {

enum class ResultFilter { All, Allowed, Blocked, Waiting };

/// A row must match every part that is set.
struct LogFilter {
    ResultFilter result = ResultFilter::All;
    std::optional<QString> server;
    std::optional<QString> grant;
    std::optional<QString> tool;
    /// From `since`, up to but not including `until`.
    std::optional<Instant> since;
    std::optional<Instant> until;
    /// Part of the tool's name, the method, the arguments or the message; ASCII letters match in either case.
    QString text;
    /// Only the calls made in observe mode.
    bool isObservedOnly = false;
    /// Both leave out the row with that id.
    std::optional<qint64> afterId;
    std::optional<qint64> beforeId;

    bool operator==(const LogFilter&) const = default;
};

enum class LogOrder { NewestFirst, OldestFirst };

/// Asked between the steps of long work.
using StopCheck = std::function<bool()>;
/// Returns whether to go on.
using LogProgress = std::function<bool(qint64 rowsDone, qint64 total)>;

/// The first `maxRows` that match. For the next page, set `beforeId` or `afterId` to the last one's id.
Result<std::vector<LogRow>> readLog(Database& database, const LogFilter& filter, LogOrder order, int maxRows);

struct LogPage {
    std::vector<LogRow> rows;
    bool mayHaveMore = false;
};

/// Like readLog(), but where matching rows lie far apart, it returns those it has rather than read on.
/// It asks `isStopped` before each batch of rows, and fails if that returns true.
Result<LogPage> readLogPage(Database& database, const LogFilter& filter, LogOrder order, int maxRows,
                            const StopCheck& isStopped = {});

Result<std::optional<LogRow>> readLogRow(Database& database, qint64 id);

/// 0 for an empty log.
Result<qint64> newestLogId(Database& database);

struct LogCounts {
    qint64 calls = 0;
    qint64 blocked = 0;
    /// These are neither allowed nor blocked yet.
    qint64 waiting = 0;

    qint64 allowed() const { return calls - blocked - waiting; }

    bool operator==(const LogCounts&) const = default;
};

Result<LogCounts> countLog(Database& database, const LogFilter& filter);

/// Counts in `bucketCount` periods of `bucketLength` from `start`, which replace the filter's own times.
/// It asks `isStopped` before each period.
Result<std::vector<LogCounts>> countLogByTime(Database& database, LogFilter filter, Instant start,
                                              Duration bucketLength, int bucketCount,
                                              const StopCheck& isStopped = {});

/// The different names in the log, for the filters' menus: sorted, and at most 1,000 of each kind.
struct LoggedNames {
    QStringList servers;
    QStringList grants;
    QStringList tools;
    /// The newest row that has been looked at.
    qint64 throughId = 0;
};

/// Adds to `known` the names of the rows that came after it.
Result<LoggedNames> loggedNames(Database& database, const LoggedNames& known = {});

} // namespace toolsluice::store

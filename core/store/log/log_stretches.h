#pragma once

#include "core/store/log/log_query.h"

// The log has no index, since each would slow every call. Instead, each full stretch of ids gets a summary:
// its first and last time, a tally of its kinds of call, and a sketch of its text. Queries pass over or add
// up the summaries, and read the rows of any stretch that has none. Triggers drop a summary whose rows
// change.
namespace toolsluice::store {

/// As in the schema's triggers.
inline constexpr qint64 idsPerStretch = 1024;

struct Stretch {
    struct Times {
        Instant earliest;
        Instant latest;
    };

    qint64 number = 0;
    /// The part of it that lies within the filter's ids. Both ends are included.
    qint64 firstId = 0;
    qint64 lastId = 0;
    /// Of all its rows. Empty if it has no summary.
    std::optional<Times> times;

    bool isWhole() const { return lastId - firstId + 1 == idsPerStretch; }
};

/// Returns whether it wants another.
using StretchVisitor = std::function<Result<bool>(const Stretch&)>;

/// Visits the stretches that may hold a row within the filter's ids and times. Its other parts are left
/// aside.
Result<> walkStretches(Database& database, const LogFilter& filter, LogOrder order,
                       const StretchVisitor& visit);

/// Gives each full stretch its summary, newest first, in one short transaction each. Returns how many it
/// made.
Result<qint64> summariseLog(Database& database, const StopCheck& isStopped = {});

} // namespace toolsluice::store

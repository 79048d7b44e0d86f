#pragma once

#include "core/effects/destinations.h"
#include "core/store/log/log_query.h"

// Where logged calls sent data, as candidates for `flows.trusted`.
namespace toolsluice::store {

/// Why the log is weak evidence that the user meant data to go somewhere.
enum class DestinationDoubt {
    /// The policy would have stopped or held each such call.
    OnlyObserved,
    /// A hook passed each such call, which the user may then have refused at the client's own prompt.
    OnlyLeftToClient,
    OnlyLinked,
    UsedOnce,
    /// In one session and within an hour, as by an agent that follows one planted instruction.
    UsedInOneRun,
};

struct LoggedDestination {
    /// As `flows.trusted` would hold it. It is untrusted text.
    QString entry;
    /// Link only if no call names it otherwise.
    effects::DestinationKind kind = effects::DestinationKind::Link;
    qint64 callCount = 0;
    Instant lastUse;
    QStringList servers;
    std::optional<DestinationDoubt> doubt;
};

struct LoggedDestinations {
    /// Those with no doubt first, then the most used.
    std::vector<LoggedDestination> destinations;
    /// The calls that were allowed and sent.
    qint64 callCount = 0;
    /// Those that may have had a destination which is not listed, since it was masked, cut or unclear.
    qint64 partlyReadCount = 0;
    /// A limit was reached, so earlier calls were not read.
    bool hasEarlierCalls = false;
};

struct DestinationSearch {
    /// With nothing, every server.
    std::optional<QString> server;
    /// How many of the latest allowed calls are read.
    int maxCalls = 20'000;
    /// No further call is read once there are this many.
    int maxDestinations = 5000;
};

/// Reads each call as flows would today, by its policy's roles and its tool's stored definition.
Result<LoggedDestinations> readLoggedDestinations(Database& database, const DestinationSearch& search,
                                                  const StopCheck& isStopped = {});

} // namespace toolsluice::store

#pragma once

#include "core/store/db/database.h"

// What a person has allowed ahead of a call. Every gateway of the home sees it.
namespace toolsluice::store {

constexpr std::chrono::minutes passTime{10};

/// Whose calls a pass is for, and which rule it answers.
struct PassHolder {
    QString server;
    QString grant;
    QString tool;
    /// A digest of the rule that asks, made from its content and not from its place in the policy.
    QByteArray rule;

    bool operator==(const PassHolder&) const = default;
};

/// "Allow for 10 minutes": one rule does not ask about calls that do only what the pass covers.
struct Pass {
    PassHolder holder;
    /// A digest, in hex, of each thing that it covers.
    QByteArrayList covers;
    /// Those things, as the user was shown them. It is untrusted text, and empty in a pass of version 0.1.0.
    QString words;
};

struct StandingPass {
    qint64 id = 0;
    PassHolder holder;
    QString words;
    Instant expiry;

    bool operator==(const StandingPass&) const = default;
};

/// The pass lasts for passTime from `now`.
Result<> addPass(Database& database, const Pass& pass, Instant now);
/// Whether one pass covers all of `needed`, which must not be empty.
Result<bool> hasPass(Database& database, const PassHolder& holder, const QByteArrayList& needed, Instant now);
Result<std::vector<StandingPass>> listPasses(Database& database, Instant now);
Result<> endPass(Database& database, const StandingPass& pass);

/// Stored by number.
enum class RetryState { Unavailable, Offered, Allowed, Used };

/// Lets the user later allow the unanswered call of that log row once. `digest` identifies the call.
Result<> offerRetry(Database& database, qint64 rowId, const QByteArray& digest, Instant now);
Result<RetryState> retryState(Database& database, qint64 rowId, Instant now);
/// Allows the offered retry, for passTime from `now`.
Result<> allowRetry(Database& database, qint64 rowId, Instant now);
/// Uses up one allowed retry with this digest, if there is one. Only inside Database::write().
Result<bool> useRetry(Database& database, const QByteArray& digest, Instant now);

/// A retry that is allowed and not yet used. The names are empty if its row has left the log.
struct StandingRetry {
    qint64 rowId = 0;
    QString server;
    QString grant;
    QString tool;
    Instant expiry;
};

Result<std::vector<StandingRetry>> listAllowedRetries(Database& database, Instant now);
/// Takes the permission back. The retry is on offer again.
Result<> endRetry(Database& database, qint64 rowId);

/// For a gateway that ended without closing its waiting row. With no id, for every waiting row.
Result<> withdrawWaitingRows(Database& database, std::optional<qint64> rowId);

} // namespace toolsluice::store

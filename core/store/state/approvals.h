#pragma once

#include "core/store/db/database.h"

// What a person has allowed ahead of a call. Every gateway of the home sees it.
namespace toolsluice::store {

constexpr std::chrono::minutes allowanceTime{10};

/// One question that need not be asked again for a while.
struct Allowance {
    QString server;
    QString grant;
    QString tool;
    /// A digest of the rule that asks, made from its content and not from its place in the policy.
    QByteArray question;

    bool operator==(const Allowance&) const = default;
};

struct StandingAllowance {
    Allowance allowance;
    Instant expiry;
};

/// The allowance lasts for allowanceTime from `now`.
Result<> addAllowance(Database& database, const Allowance& allowance, Instant now);
Result<bool> hasAllowance(Database& database, const Allowance& allowance, Instant now);
Result<std::vector<StandingAllowance>> listAllowances(Database& database, Instant now);
Result<> endAllowance(Database& database, const Allowance& allowance);

/// Stored by number.
enum class RetryState { Unavailable, Offered, Allowed, Used };

/// Lets the user later allow the unanswered call of that log row once. `digest` identifies the call.
Result<> offerRetry(Database& database, qint64 rowId, const QByteArray& digest, Instant now);
Result<RetryState> retryState(Database& database, qint64 rowId, Instant now);
/// Allows the offered retry, for allowanceTime from `now`.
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

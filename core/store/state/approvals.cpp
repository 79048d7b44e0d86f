#include "core/store/state/approvals.h"

#include "core/store/log/log_row.h"

namespace toolsluice::store {

namespace {

constexpr std::chrono::hours retryOfferTime{24};
constexpr int maxRetryOffers = 200;

int storedState(RetryState state) {
    return static_cast<int>(state);
}

} // namespace

Result<> addAllowance(Database& database, const Allowance& allowance, Instant now) {
    return database.write([&] {
        return database.execute("DELETE FROM allowances WHERE expiry <= ?", {storedTime(now)}).and_then([&] {
            return database.execute("INSERT OR REPLACE INTO allowances (server, grant_label, tool, question, "
                                    "expiry) VALUES (?, ?, ?, ?, ?)",
                                    {allowance.server, allowance.grant, allowance.tool, allowance.question,
                                     storedTime(now + allowanceTime)});
        });
    });
}

// The upper bound keeps a clock that was set back from extending the allowance.
Result<bool> hasAllowance(Database& database, const Allowance& allowance, Instant now) {
    return database
        .integer(
            "SELECT 1 FROM allowances WHERE server = ? AND grant_label = ? AND tool = ? AND question = ? "
            "AND expiry > ? AND expiry <= ?",
            {allowance.server, allowance.grant, allowance.tool, allowance.question, storedTime(now),
             storedTime(now + 2 * allowanceTime)})
        .map([](std::optional<qint64> found) { return found.has_value(); });
}

Result<std::vector<StandingAllowance>> listAllowances(Database& database, Instant now) {
    std::vector<StandingAllowance> all;
    const auto add = [&](const Row& row) {
        all.push_back({{row.value(0).toString(), row.value(1).toString(), row.value(2).toString(),
                        row.value(3).toByteArray()},
                       timeFromStored(row.value(4))});
    };
    return database
        .execute("SELECT server, grant_label, tool, question, expiry FROM allowances "
                 "WHERE expiry > ? AND expiry <= ? ORDER BY expiry",
                 {storedTime(now), storedTime(now + 2 * allowanceTime)}, add)
        .map([&] { return all; });
}

Result<> endAllowance(Database& database, const Allowance& allowance) {
    return database.write([&] {
        return database.execute(
            "DELETE FROM allowances WHERE server = ? AND grant_label = ? AND tool = ? AND question = ?",
            {allowance.server, allowance.grant, allowance.tool, allowance.question});
    });
}

Result<> offerRetry(Database& database, qint64 rowId, const QByteArray& digest, Instant now) {
    const auto dropOld = [&] {
        return database.execute("DELETE FROM retries WHERE expiry <= ? OR (state <> ? AND call NOT IN "
                                "(SELECT call FROM retries ORDER BY call DESC LIMIT ?))",
                                {storedTime(now), storedState(RetryState::Allowed), maxRetryOffers});
    };
    return database.write([&] {
        return database
            .execute("INSERT OR REPLACE INTO retries (call, digest, state, expiry) VALUES (?, ?, ?, ?)",
                     {rowId, digest, storedState(RetryState::Offered), storedTime(now + retryOfferTime)})
            .and_then(dropOld);
    });
}

Result<RetryState> retryState(Database& database, qint64 rowId, Instant now) {
    return database
        .integer("SELECT state FROM retries WHERE call = ? AND expiry > ?", {rowId, storedTime(now)})
        .map([](std::optional<qint64> state) { return static_cast<RetryState>(state.value_or(0)); });
}

Result<> allowRetry(Database& database, qint64 rowId, Instant now) {
    return database.write([&] {
        return retryState(database, rowId, now).and_then([&](RetryState state) -> Result<> {
            if (state != RetryState::Offered) {
                return failure(
                    "This call can no longer be allowed from here. Ask the agent to make it again.");
            }
            return database.execute(
                "UPDATE retries SET state = ?, expiry = ? WHERE call = ?",
                {storedState(RetryState::Allowed), storedTime(now + allowanceTime), rowId});
        });
    });
}

Result<bool> useRetry(Database& database, const QByteArray& digest, Instant now) {
    return database
        .integer("SELECT call FROM retries WHERE digest = ? AND state = ? AND expiry > ?",
                 {digest, storedState(RetryState::Allowed), storedTime(now)})
        .and_then([&](std::optional<qint64> rowId) -> Result<bool> {
            if (!rowId) {
                return false;
            }
            return database
                .execute("UPDATE retries SET state = ? WHERE call = ?",
                         {storedState(RetryState::Used), *rowId})
                .map([] { return true; });
        });
}

Result<std::vector<StandingRetry>> listAllowedRetries(Database& database, Instant now) {
    std::vector<StandingRetry> all;
    const auto add = [&](const Row& row) {
        all.push_back({row.value(0).toLongLong(), row.value(1).toString(), row.value(2).toString(),
                       row.value(3).toString(), timeFromStored(row.value(4))});
    };
    return database
        .execute("SELECT call, server, grant_label, tool, expiry FROM retries LEFT JOIN calls ON id = call "
                 "WHERE state = ? AND expiry > ? ORDER BY expiry",
                 {storedState(RetryState::Allowed), storedTime(now)}, add)
        .map([&] { return all; });
}

Result<> endRetry(Database& database, qint64 rowId) {
    return database.write([&] {
        return database.execute("UPDATE retries SET state = ? WHERE call = ? AND state = ?",
                                {storedState(RetryState::Offered), rowId, storedState(RetryState::Allowed)});
    });
}

Result<> withdrawWaitingRows(Database& database, std::optional<qint64> rowId) {
    return database.write([&] {
        return database.execute("UPDATE calls SET approval = ?, outcome = ?, message = '' "
                                "WHERE approval = 1 AND (? OR id = ?)",
                                {static_cast<int>(Approval::Withdrawn), static_cast<int>(Outcome::NotSent),
                                 !rowId.has_value(), rowId.value_or(0)});
    });
}

} // namespace toolsluice::store

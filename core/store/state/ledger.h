#pragma once

#include "core/policy/eval/totals.h"
#include "core/store/db/database.h"

namespace toolsluice::store {

/// A call, as the limits of one policy see it.
struct LimitedCall {
    QString tool;
    policy::Caller caller;
    /// Goes before the names of the policy's counters.
    QString layerPrefix;
    /// The policy's file as the log names it, if other grants of the server may have another.
    QString policyPath;
};

/// One server's totals. Each is a running sum, so reading it does not depend on how many charges it holds.
class Ledger final : public policy::Totals {
public:
    Ledger(Database& database, QString server);

    Result<policy::Amount> used(const policy::TotalKey& key, Instant now) const override;
    Result<Instant> whenFreed(const policy::TotalKey& key, policy::Amount amount, Instant now) const override;

    /// Call it only inside Database::write().
    Result<> charge(const std::vector<policy::Charge>& charges, qint64 callId, Instant now);

    /// Copies into the totals of the call's limits what was charged to their counters under a window or scope
    /// that `policy` no longer has. Call it only inside Database::write(), before the call is judged.
    Result<> carryOver(const policy::Policy& policy, const LimitedCall& call, Instant now);

private:
    struct Total {
        qint64 id = 0;
        policy::Amount sum;
    };

    Result<std::optional<Total>> find(const policy::TotalKey& key, Instant now) const;
    Result<std::optional<qint64>> idOf(const policy::TotalKey& key);
    Result<qint64> add(const policy::TotalKey& key);
    Result<> carryInto(const policy::Limit& limit, const policy::Policy& policy, const LimitedCall& call,
                       Instant now);
    Result<qint64> findOrAdd(const policy::TotalKey& key, Instant now);
    QVariantList keyValues(const policy::TotalKey& key) const;

    Database& m_database;
    QString m_server;
};

/// What one grant, one session or the whole server has used of a limit.
struct LimitUse {
    policy::TotalKey key;
    policy::Amount used;
};

/// The totals of `limit` that hold anything at `now`, fullest first.
Result<std::vector<LimitUse>> limitUse(Database& database, const QString& server, const policy::Limit& limit,
                                       Instant now);

/// Empties every total of `limit`, for all grants and sessions.
Result<> resetLimit(Database& database, const QString& server, const policy::Limit& limit);

/// Gives back what one call was charged. Call it only inside Database::write().
Result<> refundCharges(Database& database, qint64 callId);

} // namespace toolsluice::store

#pragma once

#include "core/policy/eval/totals.h"
#include "core/store/db/database.h"

namespace toolsluice::store {

/// One server's totals. Each is a running sum, so reading it does not depend on how many charges it holds.
class Ledger final : public policy::Totals {
public:
    Ledger(Database& database, QString server);

    Result<policy::Amount> used(const policy::TotalKey& key, Instant now) const override;
    Result<Instant> whenFreed(const policy::TotalKey& key, policy::Amount amount, Instant now) const override;

    /// Call it only inside Database::write().
    Result<> charge(const std::vector<policy::Charge>& charges, qint64 callId, Instant now);

private:
    struct Total {
        qint64 id = 0;
        policy::Amount sum;
    };

    Result<std::optional<Total>> find(const policy::TotalKey& key, Instant now) const;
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

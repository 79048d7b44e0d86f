#pragma once

#include "core/policy/eval/evaluate.h"
#include "core/store/db/database.h"
#include "core/store/log/log_query.h"
#include "core/store/state/ledger.h"

namespace toolsluice::store {

/// A call that is about to be judged.
struct Call {
    QString server;
    QString grant;
    QString session;
    QString method = "tools/call";
    /// Empty for other methods.
    QString tool;
    /// As the client sent them; null if it sent none. They are masked and cut before they are stored.
    const Json* arguments = nullptr;
    /// Empty and 0 if no policy took part.
    QString policyPath;
    int policyVersion = 0;
    /// The waiting row of a held call that is judged again, which is then rewritten; else 0.
    qint64 heldRowId = 0;
    /// Settings::storesKeysOnly.
    bool storesKeysOnly = false;
    /// What `${project}` stood for, or empty.
    QString project;
    Outcome outcomeIfAllowed = Outcome::Pending;
};

/// A call's row, masked before the write lock is taken.
class CallRow {
public:
    explicit CallRow(const Call& call);

    /// Writes the row and, on Allow, the decision's charges. Returns the row's id. Only inside
    /// Database::write(). For `unenforcedVerdict`, see LogRow.
    Result<qint64> write(Database& database, const policy::Decision& decision, Instant now,
                         Approval approval = Approval::None,
                         std::optional<policy::Verdict> unenforcedVerdict = std::nullopt) const;

private:
    bool mayShowSecret(const policy::Decision& decision) const;
    Result<qint64> insertOrRewrite(Database& database, const QVariantList& decided, Instant now) const;

    Call m_call;
    /// The values that were masked for their key's name, to be taken out of messages too.
    QStringList m_secrets;
    bool m_hasMaskedValue = false;
    QStringList m_redacted;
    QVariantList m_values;
};

/// Writes the row of a decision that needs no totals, in a transaction of its own.
Result<qint64> logCall(Database& database, const Call& call, const policy::Decision& decision, Instant now,
                       Approval approval = Approval::None);

/// How an allowed call ended.
struct CallEnd {
    qint64 id = 0;
    Outcome outcome = Outcome::Pending;
    Duration duration{};
    /// See LogRow. It must have been through maskedError().
    QString error;
};

/// The start of why a call failed, without what is secret in its `arguments`.
QString maskedError(const QString& error, const Json& arguments, const QStringList& secrets);

/// In order, and in one transaction.
Result<> recordOutcomes(Database& database, const std::vector<CallEnd>& ends);

/// Adds to the row's `masked`. Only inside Database::write().
Result<> addMasked(Database& database, qint64 id, detect::HitCounts counts);

/// For an allowed call that never left us: gives its charges back and marks it Outcome::NotSent.
Result<> refundCall(Database& database, qint64 id, const QString& error = {});

} // namespace toolsluice::store

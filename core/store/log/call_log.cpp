#include "core/store/log/call_log.h"

#include "core/detect/masking.h"
#include "core/json/json.h"

namespace toolsluice::store {

namespace {

constexpr qsizetype maxLoggedNameLength = 256;
constexpr qsizetype maxLoggedMessageLength = 2048;

/// What a row takes from the call alone, prepared before the lock is taken.
struct PreparedCall {
    MaskedArguments arguments;
    QVariantList values;
};

PreparedCall prepareCall(const Call& call) {
    const auto mask = call.storesKeysOnly ? maskAllValues : maskArguments;
    MaskedArguments masked = call.arguments != nullptr ? mask(*call.arguments) : MaskedArguments{"{}"};
    QVariantList values{call.server,
                        call.grant,
                        call.session,
                        maskedText(call.method, maxLoggedNameLength),
                        maskedText(call.tool, maxLoggedNameLength),
                        call.policyPath,
                        call.policyVersion,
                        QString::fromUtf8(masked.json),
                        QString::fromUtf8(compactJson(Json(masked.redacted)))};
    return {std::move(masked), std::move(values)};
}

QVariantList valuesOfRuling(const PreparedCall& call, const Ruling& ruling) {
    const policy::Decision& decision = ruling.decision;
    const bool goesOn = decision.verdict == policy::Verdict::Allow || ruling.approval == Approval::Waiting;
    return {policy::spelling(decision.verdict),
            static_cast<int>(goesOn ? Outcome::Pending : Outcome::NotSent),
            static_cast<int>(ruling.approval),
            ruling.unenforcedVerdict ? policy::spelling(*ruling.unenforcedVerdict) : QString(),
            decision.rule,
            maskedText(decision.message, maxLoggedMessageLength, call.arguments.secrets),
            maskedText(decision.argument, maxLoggedMessageLength)};
}

Result<qint64> insertCall(Database& database, const PreparedCall& call, const Ruling& ruling, Instant now) {
    static const QString sql =
        "INSERT INTO calls (server, grant_label, session, method, tool, policy_path, "
        "policy_version, arguments, redacted, "
        "decision, outcome, approval, unenforced, rule, message, failed_argument, time) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, ''), ?, ?, ?, ?)";
    return database.insert(sql, call.values + valuesOfRuling(call, ruling) + QVariantList{storedTime(now)});
}

/// The row is added anew if the log was cleared while the call waited, so that no call is sent unlogged.
Result<qint64> rewriteHeldCall(Database& database, const Call& call, const PreparedCall& prepared,
                               const Ruling& ruling, Instant now) {
    static const QString sql = "UPDATE calls SET decision = ?, outcome = ?, approval = ?, "
                               "unenforced = nullif(?, ''), rule = ?, message = ?, failed_argument = ?, "
                               "policy_path = ?, policy_version = ? WHERE id = ?";
    return database.integer("SELECT id FROM calls WHERE id = ?", {call.heldRowId})
        .and_then([&](std::optional<qint64> found) {
            if (!found) {
                return insertCall(database, prepared, ruling, now);
            }
            const QVariantList rest{call.policyPath, call.policyVersion, *found};
            return database.execute(sql, valuesOfRuling(prepared, ruling) + rest).map([&] { return *found; });
        });
}

} // namespace

Result<RecordedCall> recordCall(Database& database, const Call& call, const Clock& clock,
                                const Judge& judge) {
    const PreparedCall prepared = prepareCall(call);
    RecordedCall recorded;
    const auto judgeAndLog = [&] {
        const Instant now = clock();
        Ledger ledger(database, call.server);
        Ruling ruling = judge(ledger, now);
        const Result<qint64> row = call.heldRowId == 0
                                       ? insertCall(database, prepared, ruling, now)
                                       : rewriteHeldCall(database, call, prepared, ruling, now);
        return row.and_then([&](qint64 id) {
            recorded = {.id = id, .decision = std::move(ruling.decision), .approval = ruling.approval};
            const bool isAllowed = recorded.decision.verdict == policy::Verdict::Allow;
            return isAllowed ? ledger.charge(recorded.decision.charges, id, now) : Result<>();
        });
    };
    return database.write(judgeAndLog).map([&] { return std::move(recorded); });
}

Result<> recordOutcomes(Database& database, const std::vector<CallEnd>& ends) {
    static const QString sql = "UPDATE calls SET outcome = ?, duration = ? WHERE id = ?";
    return database.write([&] {
        Result<> done;
        for (auto end = ends.begin(); done && end != ends.end(); ++end) {
            done = database.execute(sql,
                                    {static_cast<int>(end->outcome), qint64{end->duration.count()}, end->id});
        }
        return done;
    });
}

Result<> recordOutcome(Database& database, qint64 id, Outcome outcome, Duration duration) {
    return recordOutcomes(database, {{id, outcome, duration}});
}

Result<> refundCall(Database& database, qint64 id) {
    return database.write([&] {
        return refundCharges(database, id).and_then([&] {
            return database.execute("UPDATE calls SET outcome = ? WHERE id = ?",
                                    {static_cast<int>(Outcome::NotSent), id});
        });
    });
}

} // namespace toolsluice::store

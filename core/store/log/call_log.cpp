#include "core/store/log/call_log.h"

#include "core/detect/masking.h"
#include "core/json/json.h"

namespace toolsluice::store {

namespace {

constexpr qsizetype maxLoggedNameLength = 256;
constexpr qsizetype maxLoggedMessageLength = 2048;

} // namespace

CallRow::CallRow(const Call& call) : m_call(call) {
    const auto mask = call.storesKeysOnly ? detect::maskAllValues : detect::maskArguments;
    const auto masked = call.arguments != nullptr ? mask(*call.arguments) : detect::MaskedArguments{"{}"};
    m_secrets = masked.secrets + masked.secretsInText;
    m_hasMaskedValue = !masked.secrets.isEmpty();
    m_redacted = masked.redacted;
    m_values = {call.server,
                call.grant,
                call.session,
                detect::maskedText(call.method, maxLoggedNameLength),
                detect::maskedText(call.tool, maxLoggedNameLength),
                call.policyPath,
                call.policyVersion,
                toQString(masked.json),
                toQString(compactJson(Json(masked.redacted))),
                call.project};
}

Result<qint64> CallRow::write(Database& database, const policy::Decision& decision, Instant now,
                              Approval approval, std::optional<policy::Verdict> unenforcedVerdict) const {
    const bool isAllowed = decision.verdict == policy::Verdict::Allow;
    const bool hidesEffect = decision.effect && mayShowSecret(decision);
    const QString message =
        hidesEffect ? QString("A guardrail applied to one of the arguments.") : decision.message;
    const QString effect = decision.effect && !hidesEffect ? decision.effect->text : QString();
    const Outcome otherOutcome = approval == Approval::Waiting ? Outcome::Pending : Outcome::NotSent;
    const QVariantList decided{policy::nameOf(decision.verdict),
                               static_cast<int>(isAllowed ? m_call.outcomeIfAllowed : otherOutcome),
                               static_cast<int>(approval),
                               unenforcedVerdict ? policy::nameOf(*unenforcedVerdict) : QString(),
                               decision.rule,
                               detect::maskedText(message, maxLoggedMessageLength, m_secrets),
                               detect::maskedText(decision.argument, maxLoggedMessageLength),
                               decision.effect ? nameOf(decision.effect->kind) : QString(),
                               detect::maskedText(effect, maxLoggedMessageLength, m_secrets)};
    Result<qint64> id = insertOrRewrite(database, decided, now);
    if (!id || !isAllowed) {
        return id;
    }
    return Ledger(database, m_call.server).charge(decision.charges, *id, now).map([&] { return *id; });
}

/// An effect is a part of the arguments, and its message quotes it. A value that was masked for its key
/// cannot be found again once a command has quoted or split it.
bool CallRow::mayShowSecret(const policy::Decision& decision) const {
    const auto holdsArgument = [&](const QString& pointer) {
        return (decision.argument + '/').startsWith(pointer + '/');
    };
    const bool isExposed = decision.effect->kind == effects::EffectKind::Command ||
                           std::ranges::any_of(m_redacted, holdsArgument);
    return m_call.storesKeysOnly || (m_hasMaskedValue && isExposed);
}

Result<qint64> CallRow::insertOrRewrite(Database& database, const QVariantList& decided, Instant now) const {
    if (m_call.heldRowId != 0) {
        const auto rewritten = database.integer(
            "UPDATE calls SET decision = ?, outcome = ?, approval = ?, unenforced = nullif(?, ''), rule = ?, "
            "message = ?, failed_argument = ?, effect_kind = ?, effect = ?, "
            "policy_path = ?, policy_version = ? WHERE id = ? RETURNING id",
            decided + QVariantList{m_call.policyPath, m_call.policyVersion, m_call.heldRowId});
        // The log may have been cleared while the call waited. Its row is then added anew.
        if (!rewritten || *rewritten) {
            return rewritten.map([](std::optional<qint64> id) { return *id; });
        }
    }
    static const QString sql =
        "INSERT INTO calls (server, grant_label, session, method, tool, policy_path, "
        "policy_version, arguments, redacted, project, "
        "decision, outcome, approval, unenforced, rule, message, failed_argument, effect_kind, effect, time) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, ''), ?, ?, ?, ?, ?, ?)";
    return database.insert(sql, m_values + decided + QVariantList{storedTime(now)});
}

Result<qint64> logCall(Database& database, const Call& call, const policy::Decision& decision, Instant now,
                       Approval approval) {
    const CallRow row(call);
    qint64 id = 0;
    return database
        .write(
            [&] { return row.write(database, decision, now, approval).map([&](qint64 each) { id = each; }); })
        .map([&] { return id; });
}

QString maskedError(const QString& error, const Json& arguments, const QStringList& secrets) {
    constexpr qsizetype maxErrorLength = 300;
    const detect::MaskedArguments masked = detect::maskArguments(arguments);
    return detect::maskedText(error.trimmed(), maxErrorLength,
                              secrets + masked.secrets + masked.secretsInText);
}

Result<> recordOutcomes(Database& database, const std::vector<CallEnd>& ends) {
    static const QString sql = "UPDATE calls SET outcome = ?, duration = ?, error = ? WHERE id = ?";
    return database.write([&] {
        Result<> done;
        for (auto end = ends.begin(); done && end != ends.end(); ++end) {
            done = database.execute(
                sql, {static_cast<int>(end->outcome), qint64{end->duration.count()}, end->error, end->id});
        }
        return done;
    });
}

Result<> addMasked(Database& database, qint64 id, detect::HitCounts counts) {
    const auto addEarlier = [&](const Row& row) {
        for (const auto& [kind, count] : parseHitCounts(row.value(0).toString())) {
            counts[kind] += count;
        }
    };
    return database.execute("SELECT masked FROM calls WHERE id = ?", {id}, addEarlier).and_then([&] {
        return database.execute("UPDATE calls SET masked = ? WHERE id = ?",
                                {toQString(compactJson(hitCountsJson(counts))), id});
    });
}

Result<> refundCall(Database& database, qint64 id, const QString& error) {
    return database.write([&] {
        return refundCharges(database, id).and_then([&] {
            return database.execute("UPDATE calls SET outcome = ?, error = ? WHERE id = ?",
                                    {static_cast<int>(Outcome::NotSent), error, id});
        });
    });
}

} // namespace toolsluice::store

#pragma once

#include "core/policy/eval/evaluate.h"

namespace toolsluice::store {

/// Stored by number: add to the end.
enum class Outcome {
    /// Held or sent, with no answer yet; or the gateway was killed before one came.
    Pending,
    /// Blocked, or allowed and then refunded.
    NotSent,
    Succeeded,
    /// The tool answered with `isError`.
    ToolError,
    /// The server answered with a protocol error, or ended without answering.
    Failed,
    Cancelled,
    /// The server asked for more input. The client's next round is a row of its own.
    InputRequired,
    /// The server answered with a task, whose end has not been seen.
    TaskStarted,
    /// The server answered, and the client was not given the result.
    Withheld,
    /// A hook let the call pass. The client may still have asked, and how it ended is not known.
    LeftToClient,
};

/// "pending", "not_sent", "succeeded", "tool_error", "failed", "cancelled", "input_required",
/// "task_started", "withheld" or "left_to_client".
QString nameOf(Outcome outcome);

/// What became of a call that needed a person's approval. Stored by number: add to the end.
enum class Approval {
    /// It needed none.
    None,
    Waiting,
    /// By a click on its prompt, or on that of its first round. The policy may still have denied it at
    /// release.
    Approved,
    /// By an earlier "allow for 10 minutes", or "allow one retry".
    ApprovedEarlier,
    Denied,
    /// No answer came in time.
    Expired,
    /// The client cancelled the call, or went away.
    Withdrawn,
    /// Nobody could be asked: the app was not running or quit, or too many calls were waiting.
    Unanswered,
};

/// "waiting", "approved", "approved_earlier", "denied", "expired", "withdrawn" or "unanswered"; else empty.
QString nameOf(Approval approval);

/// One logged call. Its texts are untrusted.
struct LogRow {
    /// Rises with each row, and is never used again.
    qint64 id = 0;
    Instant time;
    QString server;
    QString grant;
    QString session;
    QString method;
    QString tool;
    /// Compact JSON, masked and cut; "{}" if the call had none.
    QByteArray arguments;
    /// JSON Pointers into `arguments`, to the values that were masked or cut.
    QStringList redacted;
    /// What the gateway did. Ask stays only on a call that is waiting, or was never approved.
    policy::Verdict verdict = policy::Verdict::Deny;
    /// On an allowed call, the rule that asked, or the one that was not enforced; else empty.
    QString rule;
    QString message;
    /// A JSON Pointer into `arguments`, to the value that decided; or empty.
    QString failedArgument;
    /// Empty and 0 if no policy took part. See policyVersionText().
    QString policyPath;
    int policyVersion = 0;
    Outcome outcome = Outcome::Pending;
    std::optional<Duration> duration;
    Approval approval = Approval::None;
    /// Set on a call that passed in observe mode: what the policy would have done, by `rule` and with
    /// `message`.
    std::optional<policy::Verdict> unenforcedVerdict;
    /// The effect that decided, masked and cut. Its text is empty if it might show a value that was masked.
    std::optional<effects::EffectSummary> effect;
    /// What `${project}` stood for, or empty.
    QString project;
    /// The start of why the call failed, masked. Empty if it did not, or if only the names of arguments are
    /// kept.
    QString error;
    /// What was masked or stripped in its results, or made them be withheld.
    detect::HitCounts masked;

    bool isWaiting() const { return approval == Approval::Waiting; }
    bool isBlocked() const { return verdict != policy::Verdict::Allow && !isWaiting(); }
    /// Whether the gateway may yet change the row.
    bool isOpen() const { return outcome == Outcome::Pending || outcome == Outcome::TaskStarted; }

    bool operator==(const LogRow&) const = default;
};

/// An object with a count for each kind, and the same read back from its text.
Json hitCountsJson(const detect::HitCounts& counts);
detect::HitCounts parseHitCounts(const QString& json);

/// The row with every field of `log --json`.
Json toJson(const LogRow& row);

/// One line of ASCII, so that no control or direction-changing character reaches a terminal.
QByteArray asciiJsonLine(const Json& line);

/// The row as `log --json` prints it and `check` reads it: one line, with no control characters.
QByteArray toJsonLine(const LogRow& row);

} // namespace toolsluice::store

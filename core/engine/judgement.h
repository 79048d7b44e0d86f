#pragma once

#include "core/engine/call.h"
#include "core/link/notices.h"
#include "core/policy/eval/layers.h"
#include "core/store/config/config.h"
#include "core/store/log/call_log.h"
#include "core/store/state/approvals.h"

#include <memory>

namespace toolsluice::engine {

/// What a decision names as its rule when no rule of a policy made it.
namespace builtin {
constexpr QLatin1String revokedGrant("builtin:revoked-grant");
constexpr QLatin1String noPolicy("builtin:no-policy");
constexpr QLatin1String storeFailure("builtin:store-failure");
constexpr QLatin1String refusedMessage("builtin:refused-message");
constexpr QLatin1String blockAll("builtin:block-all");
constexpr QLatin1String ownFiles("builtin:own-files");
constexpr QLatin1String maskedValue("builtin:masked-value");
constexpr QLatin1String unreadableResult("builtin:unreadable-result");
constexpr QLatin1String changedTool("builtin:changed-tool");
constexpr QLatin1String observedRisk("builtin:observed-risk");
} // namespace builtin

inline policy::Decision denialBy(const QString& rule, const QString& message) {
    return {.verdict = policy::Verdict::Deny, .rule = rule, .message = message};
}

/// The alert that now stands for one subject, such as a file. With none, the subject is in order.
struct AlertUpdate {
    QString subject;
    std::optional<link::Alert> alert;
};

/// Clears the alert for `subject` if `result` is good, and else raises `alert` with the cause added.
inline AlertUpdate alertAfter(const Result<>& result, const QString& subject, link::Alert alert) {
    if (result) {
        return {subject};
    }
    alert.message += ' ' + result.error().message;
    alert.cause = result.error().kind;
    return {subject, std::move(alert)};
}

/// What is in force for one grant on one server, from one reading of the config.
struct Snapshot {
    /// Null if it cannot be read.
    std::shared_ptr<const store::Config> config;
    /// The error is the denial that every call gets.
    tl::expected<policy::Layers, policy::Decision> layers = tl::unexpected(policy::Decision());
    /// The server's or grant's own policy. Empty if no file applies.
    QString policyPath;
    /// The files of the other layers, as far as they were read.
    QStringList layerPaths;
    /// Set while the grant is in observe mode.
    std::optional<Instant> observesUntil;
    /// It is observed, and only the organisation's layer denies its calls.
    bool liftsDenials = false;
    std::vector<AlertUpdate> alerts;
};

/// What a call that waits for a person is asked with, and what its row needs afterwards.
struct Hold {
    link::HeldCall prompt;
    /// What "Allow for 10 minutes" stores.
    store::Pass pass;
    int policyVersion = 0;
    /// All that the call does, a line each, if the client may put the question while the app is closed.
    std::optional<QStringList> effectsForClient;
};

/// What the review of a call's results needs to know of it.
struct ResultOrigin {
    /// Empty for other kinds of call.
    QString tool;
    QString method;
    /// The page, file or repository that it names; else empty.
    QString source;
    /// Nothing suggests that others wrote it, so another reading tells the user more.
    bool isIncidental = true;
    /// Also one that cannot be read.
    bool namesHost = false;
};

/// A decision that has been logged and, if it allows, charged.
struct Judgement {
    policy::Decision decision;
    store::Approval approval = store::Approval::None;
    /// In observe mode, the verdict that the policy gave. A denial that is kept has it too.
    std::optional<policy::Verdict> unenforcedVerdict;
    /// 0 if it could not be logged, which denies.
    qint64 logRowId = 0;
    Instant time;
    /// This round included.
    CallCredit credit;
    /// Set while the call waits for a person.
    std::shared_ptr<const Hold> hold;
    ResultOrigin origin;
    std::vector<AlertUpdate> alerts;

    bool isAllowed() const { return decision.verdict == policy::Verdict::Allow; }
};

/// How an allowed call ended.
struct CallResult {
    /// The server's answer; empty if there is none.
    QByteArray content;
    /// Empty for content that does not end the call, such as a task's status or a result fetched again.
    std::optional<store::Outcome> outcome;
    /// Why it failed, and the arguments whose secrets that may repeat.
    QString error;
    SharedJson arguments;
    /// The server's own, which it may repeat too.
    std::function<QStringList()> secrets;
    /// Which values of `content`, a JSON document, are text.
    detect::JsonLayout layout;
    /// Whether it gives the agent anything to read.
    bool hasContent = false;
    bool goesToAgent = true;
};

struct Review {
    /// What the client may see.
    QByteArray content;
    /// Set if it may see nothing. `content` is then empty.
    std::optional<policy::Decision> denial;
    /// For store::recordOutcomes(). It enforces nothing, so the client need not wait for it.
    std::optional<store::CallEnd> end;
    /// The call's row was written to.
    bool isRowChanged = false;
    std::vector<AlertUpdate> alerts;
};

} // namespace toolsluice::engine

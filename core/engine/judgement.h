#pragma once

#include "core/link/held_call.h"
#include "core/policy/eval/evaluate.h"

namespace toolsluice::gateway {

/// What a decision names as its rule when no rule of a policy made it.
namespace builtin {
constexpr QLatin1String revokedGrant("builtin:revoked-grant");
constexpr QLatin1String noPolicy("builtin:no-policy");
constexpr QLatin1String storeFailure("builtin:store-failure");
constexpr QLatin1String refusedMessage("builtin:refused-message");
constexpr QLatin1String blockAll("builtin:block-all");
constexpr QLatin1String ownFiles("builtin:own-files");
constexpr QLatin1String observedRisk("builtin:observed-risk");
} // namespace builtin

/// What a call of several rounds has been through already, and so is spared in the next.
struct CallCredit {
    bool wasApproved = false;
    bool wasCharged = false;
};

/// What a call that waits for a person is asked with, and needs to be closed.
struct Hold {
    link::HeldCall prompt;
    /// See store::Allowance.
    QByteArray question;
    /// See policy::Decision.
    QString argument;
    int policyVersion = 0;
    /// From its earlier rounds.
    CallCredit credit;
};

/// A decision that has been logged and, if it allows, charged.
struct Judgement {
    policy::Decision decision;
    /// 0 if it could not be logged, which denies.
    qint64 logRowId = 0;
    Instant time;
    /// Set while the call waits for a person.
    std::shared_ptr<const Hold> hold;
    /// Of a tool call, this round included.
    CallCredit credit;

    bool isAllowed() const { return decision.verdict == policy::Verdict::Allow; }
};

} // namespace toolsluice::gateway

#pragma once

#include "core/base/clock.h"
#include "core/effects/effect.h"
#include "core/policy/eval/flows.h"
#include "core/risk/badge.h"
#include "core/store/state/agents.h"

#include <QByteArray>
#include <QString>
#include <QStringList>

namespace toolsluice::link {

/// Of a tool's name and its arguments together. More than this, nobody would read before approving it.
constexpr qsizetype maxHeldCallBytes = 1 << 20;

/// Why flows ask about a call.
struct FlowQuestion {
    store::Reading reading;
    /// The new ones. There are none if only `harm` is asked about.
    effects::Destinations destinations;
    std::optional<policy::Harm> harm;
    /// The policy files whose `flows.trusted` lack them. Empty if one is the organisation's.
    QStringList policyPaths;

    bool operator==(const FlowQuestion&) const = default;
};

/// A call that waits for a person. `tool` and `arguments` are untrusted text.
struct HeldCall {
    /// Also what names the call between the gateway and the app.
    qint64 logRowId = 0;
    QString server;
    QString grant;
    /// The method instead, if this is no tool call.
    QString tool;
    risk::Category category = risk::Category::Other;
    /// JSON, whole and unmasked: never write it to a file.
    QByteArray arguments;
    /// The rule that asks, as a pointer into the policy at `policyPath` or a built-in name, and as a
    /// sentence.
    QString rule;
    QString reason;
    QString policyPath;
    Instant deadline;
    /// The effect that a guardrail asks about. Its text is untrusted too.
    std::optional<effects::EffectSummary> effect;
    /// What `${project}` stands for, or empty.
    QString project;
    bool isToolCall = true;
    /// A JSON Pointer to the argument that the rule asks about, or empty.
    QString argument;
    /// What "Allow for 10 minutes" would cover, a line each. An older gateway, whose pass is wider, sends
    /// none.
    QStringList pass;
    /// Set if flows ask, even where `rule` is another that asks too.
    std::optional<FlowQuestion> flow;

    bool isTooLarge() const { return tool.size() + arguments.size() > maxHeldCallBytes; }

    bool operator==(const HeldCall&) const = default;
};

/// What the app can say to a held call. Sent by number: add to the end.
enum class Answer { Deny, AllowOnce, AllowForAWhile, TooManyWaiting };

/// How a hold ends.
enum class HoldEnd {
    Allowed,
    AllowedForAWhile,
    Denied,
    Expired,
    Withdrawn,
    NoApp,
    AppQuit,
    TooManyWaiting,
    TooLarge,
    /// A client that runs unattended declines by itself, so this may be nobody's answer.
    DeclinedInClient,
    UnansweredInClient,
};

inline HoldEnd endAfter(Answer answer) {
    switch (answer) {
    case Answer::AllowOnce:
        return HoldEnd::Allowed;
    case Answer::AllowForAWhile:
        return HoldEnd::AllowedForAWhile;
    case Answer::TooManyWaiting:
        return HoldEnd::TooManyWaiting;
    case Answer::Deny:
        break;
    }
    return HoldEnd::Denied;
}

} // namespace toolsluice::link

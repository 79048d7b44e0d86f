#pragma once

#include "core/link/notices.h"
#include "core/mcp/wire/message.h"
#include "core/store/log/call_log.h"
#include "core/store/state/approvals.h"

namespace toolsluice::gateway {

/// What the ruling on one tool call depends on, besides the policy and its context.
struct CallStanding {
    const link::LiveSession& session;
    const mcp::ToolCall& call;
    /// A person has approved this very call.
    bool isApproved = false;
    /// The tool's badge while the grant is in observe mode; else empty.
    std::optional<risk::Category> observedAs;
};

/// The policy's decision, after observe mode and whatever a person has allowed. A call that still needs a
/// person comes back waiting. It may use up a retry, so call it inside store::recordCall(). The approvals
/// that it relied on are added to `context`.
store::Ruling ruleOnCall(store::Database& database, const policy::CompiledPolicy& policy,
                         policy::EvaluationContext& context, const CallStanding& standing);

/// `veto`, unless the policy is enforced and denies the call for a reason of its own.
store::Ruling ruleOnVetoedCall(const policy::CompiledPolicy& policy, const policy::EvaluationContext& context,
                               const CallStanding& standing, const policy::Decision& veto);

/// For a grant in observe mode: lets the call through uncharged, and keeps what the policy made of it.
store::Ruling notEnforced(policy::Decision decision);

/// The allowance that would skip the rule at `pointer` for this tool.
store::Allowance allowanceFor(const link::LiveSession& session, const QString& tool,
                              const policy::Policy& policy, const QString& pointer);

/// Equal for the same call by the same grant, whatever the order of its keys.
QByteArray digestOfCall(const link::LiveSession& session, const mcp::ToolCall& call);

} // namespace toolsluice::gateway

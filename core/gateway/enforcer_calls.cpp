// The Enforcer's part in tool calls: judging them, holding them for a person, and ending the hold.
#include "core/engine/path_resolver.h"
#include "core/gateway/call_ruling.h"
#include "core/gateway/enforcer.h"
#include "core/gateway/filters/held_calls.h"
#include "core/json/json.h"
#include "core/policy/explain/describe.h"
#include "core/risk/classify.h"

namespace toolsluice::gateway {

namespace {

store::Approval approvalAfter(link::HoldEnd end) {
    switch (end) {
    case link::HoldEnd::Allowed:
    case link::HoldEnd::AllowedForAWhile:
        return store::Approval::Approved;
    case link::HoldEnd::Denied:
        return store::Approval::Denied;
    case link::HoldEnd::Expired:
        return store::Approval::Expired;
    case link::HoldEnd::Withdrawn:
        return store::Approval::Withdrawn;
    default:
        return store::Approval::Unanswered;
    }
}

} // namespace

Judgement Enforcer::judgeCall(const mcp::ToolCall& call, CallCredit credit) {
    return judgeCallWith(call, {.credit = credit});
}

Judgement Enforcer::endHold(const mcp::ToolCall& call, const Hold& hold, link::HoldEnd end) {
    const link::HeldCall& held = hold.prompt;
    const store::Approval approval = approvalAfter(end);
    // If an allowance or an offer cannot be stored, the user is only asked again.
    if (end == link::HoldEnd::AllowedForAWhile) {
        std::ignore = store::addAllowance(
            m_context.database(), {held.server, held.grant, held.tool, hold.question}, m_context.now());
    } else if (end == link::HoldEnd::Expired || end == link::HoldEnd::NoApp ||
               end == link::HoldEnd::AppQuit) {
        std::ignore = store::offerRetry(m_context.database(), held.logRowId,
                                        digestOfCall(m_access.session, call), m_context.now());
    }
    if (approval == store::Approval::Approved) {
        return judgeCallWith(call, {.credit = hold.credit, .heldRowId = held.logRowId});
    }
    store::Call logged = callFor(call);
    logged.policyPath = held.policyPath;
    logged.policyVersion = hold.policyVersion;
    logged.heldRowId = held.logRowId;
    const policy::Decision denial{.verdict = policy::Verdict::Ask,
                                  .rule = held.rule,
                                  .message = messageFor(end),
                                  .argument = hold.argument};
    return record(logged, [&](const policy::Totals&, Instant) { return store::Ruling(denial, approval); });
}

store::Call Enforcer::callFor(const mcp::ToolCall& call) const {
    store::Call logged = callFor(QStringLiteral("tools/call"));
    logged.tool = call.name;
    logged.arguments = &*call.arguments;
    return logged;
}

Judgement Enforcer::judgeCallWith(const mcp::ToolCall& call, Consent consent) {
    store::Call logged = callFor(call);
    logged.heldRowId = consent.heldRowId;
    const auto inForce = admit(logged);
    if (!inForce) {
        return inForce.error();
    }
    const std::optional<policy::Decision> veto = m_veto ? m_veto(call.name) : std::nullopt;
    const CallStanding standing{.session = m_access.session,
                                .call = call,
                                .isApproved = consent.heldRowId != 0 || consent.credit.wasApproved,
                                .observedAs = inForce->isObserving
                                                  ? std::optional(categoryOf(*inForce->config, call.name))
                                                  : std::nullopt};
    bool wasApproved = standing.isApproved;
    Judgement judgement = record(logged, [&](const policy::Totals& totals, Instant now) {
        policy::EvaluationContext context{
            .caller = {.grant = m_access.session.grant,
                       .session = m_access.hasOwnLimits ? m_access.session.id : QString()},
            .now = now,
            .totals = consent.credit.wasCharged ? nullptr : &totals,
            .resolvePath = m_access.isServerLocal ? engine::resolveLocalPath : policy::PathResolver()};
        store::Ruling ruling = veto ? ruleOnVetoedCall(inForce->policy, context, standing, *veto)
                                    : ruleOnCall(m_context.database(), inForce->policy, context, standing);
        if (consent.heldRowId != 0) {
            ruling.approval = store::Approval::Approved;
        }
        wasApproved = wasApproved || context.isApproved;
        return ruling;
    });
    const bool isCharged = judgement.isAllowed() && !judgement.decision.charges.empty();
    judgement.credit = {.wasApproved = wasApproved, .wasCharged = consent.credit.wasCharged || isCharged};
    if (judgement.decision.verdict == policy::Verdict::Ask) {
        judgement.hold = std::make_shared<Hold>(holdFor(call, logged, *inForce, judgement));
    }
    return judgement;
}

Hold Enforcer::holdFor(const mcp::ToolCall& call, const store::Call& logged, const InForce& inForce,
                       const Judgement& judgement) {
    const policy::Decision& decision = judgement.decision;
    const policy::Policy& policy = inForce.policy.policy();
    return {.prompt = {.logRowId = judgement.logRowId,
                       .server = logged.server,
                       .grant = logged.grant,
                       .tool = call.name,
                       .category = categoryOf(*inForce.config, call.name),
                       .arguments = call.argumentsJson,
                       .rule = decision.rule,
                       .reason = policy::describePointer(policy, decision.rule).value_or(decision.message),
                       .policyPath = logged.policyPath,
                       .deadline = m_context.now() + inForce.config->settings.approvalTime},
            .question = allowanceFor(m_access.session, call.name, policy, decision.rule).question,
            .argument = decision.argument,
            .policyVersion = logged.policyVersion,
            .credit = judgement.credit};
}

/// A tool that was never seen in a list is judged by its name.
risk::Category Enforcer::categoryOf(const store::Config& config, const QString& tool) {
    const store::Server* server = config.findServer(m_access.session.server);
    if (server != nullptr && server->badgeOverrides.contains(tool)) {
        return server->badgeOverrides.value(tool);
    }
    const auto category = m_classifier ? m_classifier(tool) : std::nullopt;
    return category ? *category : risk::classify(Tool{.name = tool}).category;
}

} // namespace toolsluice::gateway

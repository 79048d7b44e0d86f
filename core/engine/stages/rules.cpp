#include "core/engine/stages/stage.h"

// The stages that apply the policy, or in observe mode only note what it would do.

namespace toolsluice::engine {

namespace {

policy::Decision decide(const policy::CompiledPolicy& policy, const Call& call,
                        const policy::EvaluationContext& context) {
    const policy::Decision allowed{.verdict = policy::Verdict::Allow};
    switch (call.kind) {
    case CallKind::Tool:
        return policy.evaluate(call.tool, &*call.arguments, context);
    case CallKind::Resource:
        return policy.allowsResources()
                   ? allowed
                   : denialBy("/resources", "This server's resources are not available.");
    case CallKind::Prompt:
        return policy.allowsPrompts() ? allowed
                                      : denialBy("/prompts", "This server's prompts are not available.");
    }
    return {};
}

} // namespace

Result<Next> applyRules(Case& current) {
    policy::EvaluationContext context = current.context;
    // In observe mode an approval answers only that mode's own question, and the log shows what rules ask.
    context.isApproved = context.isApproved && !current.snapshot.observesUntil;
    current.judgement.decision = decide(*current.snapshot.policy, current.call, context);
    return Next::Continue;
}

Result<Next> observe(Case& current) {
    if (!current.snapshot.observesUntil) {
        return Next::Continue;
    }
    policy::Decision& decision = current.judgement.decision;
    const auto& badge = current.observedBadge;
    const bool isRisky = badge == risk::Category::Destructive || badge == risk::Category::Financial;
    if (isRisky && !current.context.isApproved &&
        !current.context.approvedRules.contains(builtin::observedRisk)) {
        decision = {.verdict = policy::Verdict::Ask,
                    .rule = builtin::observedRisk,
                    .message =
                        QString("%1 tools need approval even in observe mode").arg(risk::nameOf(*badge))};
    } else {
        current.judgement.unenforcedVerdict = std::exchange(decision.verdict, policy::Verdict::Allow);
        decision.charges.clear();
    }
    return Next::Continue;
}

} // namespace toolsluice::engine

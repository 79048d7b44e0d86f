#include "core/engine/stages/stage.h"

// The stages that apply the policy, or in observe mode only note what it would do. The organisation's
// layer is never lifted.

namespace toolsluice::engine {

namespace {

policy::Decision decide(const policy::Layers& layers, const Call& call,
                        const policy::EvaluationContext& context) {
    if (call.kind == CallKind::Tool) {
        return layers.evaluate(call.tool, &*call.arguments, context);
    }
    const policy::Fetch fetch =
        call.kind == CallKind::Resource ? policy::Fetch::Resource : policy::Fetch::Prompt;
    return layers.evaluateFetch(fetch, *call.arguments, context);
}

} // namespace

Result<Next> applyRules(Case& current) {
    policy::EvaluationContext context = current.context;
    // In observe mode an approval answers only that mode's own question, and the log shows what rules ask.
    context.isApproved = context.isApproved && !current.snapshot.observesUntil;
    current.judgement.decision = decide(*current.snapshot.layers, current.call, context);
    return Next::Continue;
}

Result<Next> observe(Case& current) {
    if (!current.snapshot.observesUntil) {
        return Next::Continue;
    }
    policy::Decision& decision = current.judgement.decision;
    policy::Decision managed = decide(current.snapshot.layers->onlyManaged(), current.call, current.context);
    if (managed.verdict != policy::Verdict::Allow) {
        decision = std::move(managed);
        return Next::Continue;
    }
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
        decision.charges = std::move(managed.charges);
    }
    return Next::Continue;
}

} // namespace toolsluice::engine

#include "core/engine/stages/stage.h"
#include "core/store/state/ledger.h"

// The stages that apply the policy, and that lift its questions or all of it in observe mode. The
// organisation's layer is never lifted.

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

/// An edit of a limit's window or scope must not hand out a fresh budget.
Result<> carryOverTotals(Case& current) {
    if (current.context.totals == nullptr || current.call.kind != CallKind::Tool) {
        return {};
    }
    store::Ledger ledger(current.state.storage.database(), current.state.access.server);
    Result<> done;
    for (const policy::Layer& layer : current.snapshot.layers->all()) {
        const bool isForAllGrants =
            layer.kind == policy::LayerKind::Managed || layer.kind == policy::LayerKind::Machine;
        const store::LimitedCall call{.tool = current.call.tool,
                                      .caller = current.context.caller,
                                      .layerPrefix = layer.prefix,
                                      .policyPath = isForAllGrants ? QString() : current.row.policyPath};
        done =
            done.and_then([&] { return ledger.carryOver(layer.policy.policy(), call, current.context.now); });
    }
    return done;
}

} // namespace

Result<Next> applyRules(Case& current) {
    if (const Result<> carried = carryOverTotals(current); !carried) {
        return failure(carried.error());
    }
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
    const policy::Layers& layers = *current.snapshot.layers;
    policy::EvaluationContext context = current.context;
    context.skipsRoutineQuestions = true;
    policy::Decision kept =
        decide(current.snapshot.liftsDenials ? layers.onlyManaged() : layers, current.call, context);
    if (kept.verdict != policy::Verdict::Allow) {
        // This marks the row as observed, so that a proposal can list it.
        if (kept.verdict == policy::Verdict::Deny) {
            current.judgement.unenforcedVerdict = kept.verdict;
        }
        decision = std::move(kept);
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
        decision.charges = std::move(kept.charges);
    }
    return Next::Continue;
}

} // namespace toolsluice::engine

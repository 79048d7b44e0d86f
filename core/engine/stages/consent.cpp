#include "core/engine/stages/stage.h"
#include "core/json/json.h"
#include "core/policy/model/edit.h"

// The stage that answers a rule's question from what a person has allowed already.

namespace toolsluice::engine {

namespace {

/// A rule by what it says, so that an edit which reorders rules never makes one pass for another.
Json fingerprintOfRule(const policy::Layers& layers, const QString& name) {
    const std::optional<policy::LayerRule> found = layers.findRule(name);
    if (!found) {
        return name;
    }
    const policy::Policy& policy = found->layer->policy.policy();
    const QString& pointer = found->pointer;
    const auto guardrail = policy::guardrailAddressOf(pointer);
    if (const auto entry = guardrail ? policy::findEntry(policy.guardrails, *guardrail) : std::nullopt) {
        return Json::array({name.section('/', 0, -2), *entry});
    }
    const auto address = policy::addressOf(pointer);
    const policy::Rule* rule = address ? policy::findRule(policy, *address) : nullptr;
    if (rule == nullptr) {
        return name;
    }
    Json fingerprint = Json::array({name.section('/', 0, -2)});
    for (const policy::Condition& condition : rule->conditions) {
        fingerprint.push_back(
            Json::array({Json(condition.path.segments), static_cast<int>(condition.op), *condition.value}));
    }
    return fingerprint;
}

} // namespace

store::Allowance allowanceFor(const Case& current) {
    const Json rule = fingerprintOfRule(*current.snapshot.layers, current.judgement.decision.question());
    return {.server = current.state.access.server,
            .grant = current.state.access.grant,
            .tool = current.call.tool,
            .question = digestOfJson(rule)};
}

QByteArray digestOfCall(const Access& access, const Call& call) {
    return digestOfJson(Json::array({access.server, access.grant, call.tool, *call.arguments}));
}

Result<Next> applyConsent(Case& current) {
    Judgement& judgement = current.judgement;
    if (judgement.decision.verdict != policy::Verdict::Ask) {
        if (judgement.decision.rule.isEmpty() && !judgement.unenforcedVerdict) {
            judgement.decision.rule = current.answered.rule;
            judgement.decision.effect = current.answered.effect;
        }
        return Next::Continue;
    }
    store::Database& database = current.state.storage.database();
    policy::EvaluationContext& context = current.context;
    // A store that cannot be read has allowed nothing.
    if (store::hasAllowance(database, allowanceFor(current), context.now).value_or(false)) {
        context.approvedRules.insert(judgement.decision.question());
    } else if (current.isApproved() ||
               store::useRetry(database, digestOfCall(current.state.access, current.call), context.now)
                   .value_or(false)) {
        context.isApproved = true;
    } else {
        judgement.approval = store::Approval::Waiting;
        return Next::Continue;
    }
    current.answered = judgement.decision;
    judgement.approval = current.isApproved() ? store::Approval::Approved : store::Approval::ApprovedEarlier;
    return Next::Repeat;
}

} // namespace toolsluice::engine

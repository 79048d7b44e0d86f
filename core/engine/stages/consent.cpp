#include "core/engine/stages/pass.h"
#include "core/json/json.h"

// The stage that answers a rule's question from what a person has allowed already.

namespace toolsluice::engine {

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
    if (isPassed(current)) {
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

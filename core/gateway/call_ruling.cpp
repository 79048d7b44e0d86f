#include "core/gateway/call_ruling.h"

#include "core/engine/judgement.h"
#include "core/json/json.h"
#include "core/policy/model/edit.h"

namespace toolsluice::gateway {

namespace {

/// A rule by what it says, so that an edit which moves rules about never makes one pass for another.
Json essenceOf(const policy::Policy& policy, const QString& pointer) {
    const auto address = policy::addressOf(pointer);
    const policy::Rule* rule = address ? policy::findRule(policy, *address) : nullptr;
    if (rule == nullptr) {
        return pointer;
    }
    Json essence = Json::array({pointer.section('/', 0, -2)});
    for (const policy::Condition& condition : rule->conditions) {
        essence.push_back(
            Json::array({Json(condition.path.segments), static_cast<int>(condition.op), *condition.value}));
    }
    return essence;
}

store::Ruling ruleBeforeConsent(const policy::CompiledPolicy& policy,
                                const policy::EvaluationContext& context, const CallStanding& standing) {
    const mcp::ToolCall& call = standing.call;
    if (!standing.observedAs) {
        return policy.evaluate(call.name, &*call.arguments, context);
    }
    const risk::Category category = *standing.observedAs;
    const bool isRisky = category == risk::Category::Destructive || category == risk::Category::Financial;
    if (isRisky && !context.isApproved && !context.approvedRules.contains(builtin::observedRisk)) {
        return policy::Decision{
            .verdict = policy::Verdict::Ask,
            .rule = builtin::observedRisk,
            .message = QString("%1 tools need approval even in observe mode").arg(risk::nameOf(category))};
    }
    policy::EvaluationContext unapproved = context;
    unapproved.isApproved = false;
    return notEnforced(policy.evaluate(call.name, &*call.arguments, unapproved));
}

} // namespace

store::Ruling ruleOnCall(store::Database& database, const policy::CompiledPolicy& policy,
                         policy::EvaluationContext& context, const CallStanding& standing) {
    store::Ruling ruling = ruleBeforeConsent(policy, context, standing);
    QString askingRule;
    while (ruling.decision.verdict == policy::Verdict::Ask) {
        askingRule = ruling.decision.rule;
        const auto allowance =
            allowanceFor(standing.session, standing.call.name, policy.policy(), askingRule);
        // A store that cannot be read has allowed nothing.
        if (store::hasAllowance(database, allowance, context.now).value_or(false)) {
            context.approvedRules.insert(askingRule);
        } else if (standing.isApproved ||
                   store::useRetry(database, digestOfCall(standing.session, standing.call), context.now)
                       .value_or(false)) {
            context.isApproved = true;
        } else {
            ruling.approval = store::Approval::Waiting;
            return ruling;
        }
        ruling = ruleBeforeConsent(policy, context, standing);
        ruling.approval = standing.isApproved ? store::Approval::Approved : store::Approval::ApprovedEarlier;
    }
    if (ruling.decision.rule.isEmpty() && !ruling.unenforcedVerdict) {
        ruling.decision.rule = askingRule;
    }
    return ruling;
}

store::Ruling ruleOnVetoedCall(const policy::CompiledPolicy& policy, const policy::EvaluationContext& context,
                               const CallStanding& standing, const policy::Decision& veto) {
    store::Ruling ruling = ruleBeforeConsent(policy, context, standing);
    return ruling.decision.verdict == policy::Verdict::Deny ? ruling : store::Ruling(veto);
}

store::Ruling notEnforced(policy::Decision decision) {
    store::Ruling ruling(std::move(decision));
    ruling.unenforcedVerdict = std::exchange(ruling.decision.verdict, policy::Verdict::Allow);
    ruling.decision.charges.clear();
    return ruling;
}

store::Allowance allowanceFor(const link::LiveSession& session, const QString& tool,
                              const policy::Policy& policy, const QString& pointer) {
    return {.server = session.server,
            .grant = session.grant,
            .tool = tool,
            .question = digestOfJson(essenceOf(policy, pointer))};
}

QByteArray digestOfCall(const link::LiveSession& session, const mcp::ToolCall& call) {
    return digestOfJson(Json::array({session.server, session.grant, call.name, *call.arguments}));
}

} // namespace toolsluice::gateway

#include "core/policy/eval/guardrail_findings.h"

#include "core/policy/explain/guardrail_messages.h"
#include "core/policy/explain/messages.h"

namespace toolsluice::policy {

namespace {

void noteObjection(GuardrailFindings& findings, const Guardrail& guardrail, const Objection& objection,
                   const effects::Effect& effect, const EvaluationContext& context) {
    const bool isDenial = objection.answer == Answer::Deny;
    if (context.skipsRoutineQuestions && !isDenial && !objection.address.list &&
        objection.unclear.isEmpty()) {
        return;
    }
    std::optional<Decision>& first = isDenial ? findings.denial : findings.question;
    // An entry says more than `otherwise` does, and may be the reason that a person needs to see.
    if (first && !(objection.address.list && first->rule.endsWith(u"/otherwise"))) {
        return;
    }
    Decision decision{.verdict = isDenial ? Verdict::Deny : Verdict::Ask,
                      .rule = context.layerPrefix + pointerToGuardrail(objection.address),
                      .argument = effect.argument,
                      .effect = effects::EffectSummary{effect.kind, objection.subject},
                      .isUnclear = !objection.unclear.isEmpty()};
    if (isDenial || !context.approvedRules.contains(decision.question())) {
        decision.message = guardrail.onDeny
                               ? *guardrail.onDeny
                               : guardrailMessage(guardrail, objection, effect, context.environment);
        first = std::move(decision);
    }
}

} // namespace

GuardrailFindings checkGuardrails(const std::vector<GuardrailCheck>& checks, const Guardrails& guardrails,
                                  const effects::Effects& effects, const EvaluationContext& context,
                                  const QString& tool) {
    GuardrailFindings findings;
    Anchors anchors(context.environment);
    for (const effects::Effect& effect : effects) {
        for (const GuardrailCheck& check : checks) {
            if (!judges(check.kind(), effect.kind)) {
                continue;
            }
            if (effect.isRedacted) {
                findings.undecided = findings.undecided.value_or(
                    Decision{Verdict::Unknown, context.layerPrefix + pointerToGuardrail({check.kind()}),
                             redactedMessage(effect.argument), effect.argument});
                continue;
            }
            for (const Objection& objection : check.objectionsTo(effect, anchors, tool)) {
                noteObjection(findings, guardrails[check.kind()], objection, effect, context);
            }
        }
    }
    return findings;
}

} // namespace toolsluice::policy

#pragma once

#include "core/policy/eval/evaluate.h"
#include "core/policy/guardrails/guardrail_check.h"

namespace toolsluice::policy {

/// The first decision of each kind that one policy's guardrails give a call's effects.
struct GuardrailFindings {
    std::optional<Decision> denial;
    /// Leaves out the rules that were approved earlier.
    std::optional<Decision> question;
    /// For an effect that was redacted.
    std::optional<Decision> undecided;
};

/// `checks` are compiled from `guardrails`. `tool` is empty for effects that are no tool's.
GuardrailFindings checkGuardrails(const std::vector<GuardrailCheck>& checks, const Guardrails& guardrails,
                                  const effects::Effects& effects, const EvaluationContext& context,
                                  const QString& tool = {});

} // namespace toolsluice::policy

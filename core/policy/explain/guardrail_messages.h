#pragma once

#include "core/policy/guardrails/guardrail_check.h"

namespace toolsluice::policy {

/// What the agent is told when the guardrail has no `on_deny`: the effect, why it stops, and what would pass.
QString guardrailMessage(const Guardrail& guardrail, const Objection& objection,
                         const effects::Effect& effect, const effects::Environment& environment);

} // namespace toolsluice::policy

#pragma once

#include "core/policy/lint/warnings.h"

namespace toolsluice::policy {

/// The warnings under /guardrails and /roles. With no `tools`, only what the policy alone shows.
std::vector<Warning> findGuardrailWarnings(const Policy& policy, const std::vector<ReviewedTool>& tools);

} // namespace toolsluice::policy

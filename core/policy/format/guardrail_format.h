#pragma once

#include "core/policy/format/field.h"

// The keys `extends`, `guardrails` and `roles` of a policy document.
namespace toolsluice::policy {

void readGuardrailKeys(const Field& root, Policy& policy);
void writeGuardrailKeys(const Policy& policy, Json& document);

} // namespace toolsluice::policy

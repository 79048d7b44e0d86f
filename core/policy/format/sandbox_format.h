#pragma once

#include "core/policy/format/field.h"

// Reads and writes a policy's `sandbox`.
namespace toolsluice::policy {

std::optional<SandboxRules> readSandbox(const Field& field);
Json sandboxJson(const SandboxRules& rules);

} // namespace toolsluice::policy

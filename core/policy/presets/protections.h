#pragma once

#include "core/policy/model/policy.h"
#include "core/policy/presets/badged_tool.h"

// The guardrails and roles of the recommended policy.
namespace toolsluice::policy {

enum class Protection {
    /// Denies secret files, and asks before a change to a start-up file.
    Files,
    /// Asks before dangerous commands and, outside a sandbox, before all that are not read-only.
    Commands,
    /// Asks before SQL other than `select`.
    Sql,
};

inline constexpr std::array allProtections{Protection::Files, Protection::Commands, Protection::Sql};

/// Adds the guardrails that these tools call for, if any, and the roles that those need.
void addProtection(Policy& policy, Protection protection, const std::vector<BadgedTool>& tools);

/// Makes `guardrails` at least as strict as `wanted`, and keeps all that they deny or ask.
void tighten(Guardrails& guardrails, const Guardrails& wanted);

/// Adds those of `roles` for which the policy has none, since the user may have corrected one.
void addRoles(Policy& policy, const QString& tool, const effects::ToolRoles& roles);

/// A machine.json that suits most people. It denies secret files, and asks before a change to a start-up
/// file, a dangerous command, and SQL other than select. It allows all else, which each server's policy
/// decides.
Policy recommendedMachinePolicy();

} // namespace toolsluice::policy

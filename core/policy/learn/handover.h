#pragma once

#include "core/policy/eval/call_line.h"
#include "core/tool/tool.h"

namespace toolsluice::policy {

/// Lets the `commands` or `sql` guardrail do the job of the condition at `index` in a requirement of `call`'s
/// tool, since it reads a line better than a rule can. What the condition's `command_in` lists stays allowed,
/// and nothing else is. Returns false, and changes nothing, if the guardrail could not then admit `call`, or
/// if any other of `tools` would be affected.
bool handOverToGuardrail(Policy& policy, RuleKind kind, Rule& rule, std::size_t index, const CallLine& call,
                         const std::vector<Tool>& tools);

/// For a command that `call` gives without the words, variables or shell that its tool also takes, the
/// conditions that keep it so.
std::vector<Condition> commandPartsLeftOut(const CallLine& call, const effects::ToolRoles& roles,
                                           const std::vector<Tool>& tools);

} // namespace toolsluice::policy

#pragma once

#include "core/effects/roles.h"
#include "core/tool/argument_schema.h"
#include "core/tool/tool.h"

// Reads roles from a tool's definition. That is the server's own text, so it is read only when a policy is
// written, and the user sees what came of it. Safe on any thread.
namespace toolsluice::effects {

/// What a policy's `roles` should say of this tool: the role of each argument whose name alone misleads, and
/// of each real `repo` and `cwd`. A role that loosens is given only on plain evidence.
ToolRoles rolesToAssign(const Tool& tool);

/// What an argument seems to hold, where nothing is known of its tool. A file may be Read or Write.
std::optional<Role> likelyRoleOf(const Argument& argument);

/// Whether it is a sum of money or a quantity. That is no role, since it has no effect.
bool isAmount(const Argument& argument);

} // namespace toolsluice::effects

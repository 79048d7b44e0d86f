#pragma once

#include "core/effects/effect.h"
#include "core/effects/environment.h"
#include "core/effects/roles.h"
#include "core/json/json_fwd.h"

namespace toolsluice::effects {

/// A later assignment overrides an earlier one.
ToolRoles joinedRoles(ToolRoles earlier, const ToolRoles& later);

/// Reads a tool call into its effects. `arguments` is null if it has none. `redacted` holds JSON Pointers to
/// the values that were masked or cut.
Effects readEffects(const QString& tool, const Json* arguments, const ToolRoles& roles,
                    const Environment& environment, const QStringList& redacted = {});

/// The effects of reading a resource: those of a `file:` or http(s) URI.
Effects readResourceEffects(const Json& parameters, const Environment& environment);

/// The effects of one text that has this role.
Effects readValue(Role role, const QString& text, const Environment& environment);

} // namespace toolsluice::effects

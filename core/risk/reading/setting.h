#pragma once

#include "core/risk/reading/definition.h"
#include "core/risk/reading/verdict.h"

namespace toolsluice::risk {

/// Arguments that show that a tool pays, or drives a browser or a device.
std::optional<Finding> settingOfArguments(const Definition& definition);

/// The badge that a mild or unknown verb takes from where it is used. `main` is empty for an unknown verb.
std::optional<Finding> settingOf(const Definition& definition, const Action& main);

} // namespace toolsluice::risk

#pragma once

#include "core/tool/argument_schema.h"

namespace toolsluice::effects {

enum class ArgumentRole { Path, Url, Command, Amount };

/// What an argument seems to hold, by its name and by whatever else is known of it.
std::optional<ArgumentRole> roleOf(const Argument& argument);

} // namespace toolsluice::effects

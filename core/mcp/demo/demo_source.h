#pragma once

#include "core/mcp/upstream/source.h"

namespace toolsluice::mcp {

/// `toolsluice demo-server`, by the path of the `toolsluice` beside the running program.
CommandSource demoSource();

} // namespace toolsluice::mcp

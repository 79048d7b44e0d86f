#pragma once

#include "core/tool/tool.h"

// Definitions made up from calls, for tools that nobody lists.
namespace toolsluice::store {

/// `tools` with this tool and the names and types of these arguments. Nothing if it has them all, or is full.
std::optional<std::vector<Tool>> withCalledTool(std::vector<Tool> tools, const QString& name,
                                                const Json& arguments);

} // namespace toolsluice::store

#pragma once

#include "core/tool/tool.h"

// Definitions made up from calls, for tools that nobody lists.
namespace toolsluice::store {

/// The tool with the names and types of these arguments. See withBareName() for `title`, which may be empty.
Tool calledTool(const QString& name, const QString& title, const Json& arguments);

/// `tools` with this tool and the names and types of these arguments. Nothing if it has them all, or is full.
std::optional<std::vector<Tool>> withCalledTool(std::vector<Tool> tools, const QString& name,
                                                const Json& arguments, const QString& title);

} // namespace toolsluice::store

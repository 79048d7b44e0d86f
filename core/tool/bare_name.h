#pragma once

#include "core/tool/tool.h"

// A client puts a server's name before those of its tools. That name says nothing of what a tool does.
namespace toolsluice {

/// "query" for mcp__db__query and MCP:query. Other clients' prefixes cannot be told from the name alone.
QString bareToolName(const QString& name);

/// An MCP tool that a hook has met, under its server's name for it, which is its title if that is known.
/// Any other tool stays as it is.
Tool withBareName(Tool tool);

} // namespace toolsluice

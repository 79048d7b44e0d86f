#pragma once

#include "core/mcp/upstream/source.h"

namespace toolsluice::mcp {

/// Whether the command would mean another file in another folder: its program is a relative path, or an
/// argument is one that starts with a dot or exists in the command's `folder`, if it has one.
bool namesRelativePath(const CommandSource& command);

} // namespace toolsluice::mcp

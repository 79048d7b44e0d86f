#pragma once

#include "core/tool/tool.h"

namespace toolsluice::cli {

/// Reads a saved tool list: a `tools/list` result, its response or its bare array, also with comments or a
/// code fence; or a capture of a server's messages, as JSON Lines or as server-sent events.
/// Says on stderr if the last page is missing.
Result<std::vector<Tool>> readToolsFile(const QString& path);

} // namespace toolsluice::cli

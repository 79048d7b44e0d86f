#pragma once

#include "core/audit/report.h"
#include "core/clients/hooks/hooks.h"
#include "core/store/log/tool_use.h"

namespace toolsluice::audit {

/// Judges what clients can do under the policies in force. It reads files and the database, changes neither,
/// and starts no server. It classifies every tool, so keep it off the window's thread.
Result<Report> audit(store::Database& database, const store::Config& config,
                     const std::vector<clients::FoundFile>& clientFiles,
                     const std::vector<clients::FoundHook>& hooks, const store::ToolUse& use, Instant now);

} // namespace toolsluice::audit

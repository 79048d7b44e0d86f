#pragma once

#include "core/policy/eval/call_line.h"

namespace toolsluice::policy {

/// `rule`, which objects to `call`, changed just enough that it objects less. `cause` is the condition that
/// decided. Nothing if the whole rule has to go. Fails if only a far wider rule would do.
Result<std::optional<Rule>> loosened(RuleKind kind, const Rule& rule, std::size_t cause, const CallLine& call,
                                     const PathResolver& resolve);

} // namespace toolsluice::policy

#pragma once

#include "core/policy/eval/call_line.h"

namespace toolsluice::policy {

/// Changes `rule`, which blocks `call`, as little as possible towards letting it pass. `cause` is the index
/// of the condition that decided. Returns nothing if the whole rule has to go. Fails if only a far wider rule
/// would do.
Result<std::optional<Rule>> loosened(RuleKind kind, const Rule& rule, std::size_t cause, const CallLine& call,
                                     const PathResolver& resolve);

} // namespace toolsluice::policy

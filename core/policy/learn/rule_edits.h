#pragma once

#include "core/policy/eval/call_line.h"

namespace toolsluice::policy {

/// The index of the condition for which `rule` stops `call`.
std::size_t causeIn(RuleKind kind, const Rule& rule, const CallLine& call);

/// Changes `rule`, which stops `call`, as little as possible towards letting it pass. Returns nothing if the
/// whole rule has to go. Fails if only a far wider rule would do.
Result<std::optional<Rule>> loosened(RuleKind kind, const Rule& rule, const CallLine& call);

} // namespace toolsluice::policy

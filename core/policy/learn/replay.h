#pragma once

#include "core/policy/eval/call_line.h"

namespace toolsluice::policy {

struct PastCall {
    CallLine call;
    /// What the policy made of it at the time, with its arguments whole.
    Verdict verdict = Verdict::Allow;
};

struct ChangedDecision {
    /// Among the calls replayed.
    std::size_t index = 0;
    Verdict before = Verdict::Allow;
    /// Unknown if it hangs on a value that was masked or cut.
    Decision after;
};

/// Judges `calls`, oldest first, by both policies from empty totals, and lists those on which they differ.
std::vector<ChangedDecision> replay(const Policy& applied, const Policy& draft,
                                    const std::vector<PastCall>& calls);

} // namespace toolsluice::policy

#pragma once

#include "core/policy/eval/call_line.h"

namespace toolsluice::policy {

struct Proposal {
    Policy policy;
    /// A sentence for each argument that had to be left open. They quote untrusted text.
    QStringList notes;
};

/// The narrowest policy that allows `calls`, oldest first: their tools, folders, hosts and commands, and
/// twice their busiest minute. The tools in `askingTools` ask each time. It keeps the parts of `current` that
/// block none of those calls: hidden tools, rules that stop calls, and limits on amounts and on all tools.
Proposal propose(const Policy& current, const std::vector<CallLine>& calls,
                 const QSet<QString>& askingTools = {});

} // namespace toolsluice::policy

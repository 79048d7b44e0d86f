#pragma once

#include "core/policy/eval/call_line.h"

namespace toolsluice::policy {

struct Proposal {
    Policy policy;
    /// A sentence for each thing that had to be left open. They quote untrusted text.
    QStringList notes;
};

/// The narrowest policy that allows `calls`, oldest first: their tools, folders, commands, kinds of SQL,
/// hosts and repositories, and twice their busiest minute. The tools in `askingTools` ask each time. Of
/// `current` it keeps `extends`, `roles` and the guardrails' `deny` and `ask`, and the parts that block none
/// of those calls: hidden tools, rules that stop calls, and limits on amounts and on all tools.
Proposal propose(const Policy& current, const std::vector<CallLine>& calls,
                 const QSet<QString>& askingTools = {});

} // namespace toolsluice::policy

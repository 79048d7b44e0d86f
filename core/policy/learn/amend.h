#pragma once

#include "core/policy/eval/call_line.h"

namespace toolsluice::policy {

enum class Breadth { AlikeCalls, WholeTool };

/// What a person wants done with calls like one that was made.
struct AmendRequest {
    Verdict wanted = Verdict::Allow;
    Breadth breadth = Breadth::AlikeCalls;
    /// The pointer of the limit that had no room for the call, if one had none.
    QString fullLimit;
    /// See setState().
    QStringList knownTools;
    effects::Environment environment;
};

/// The policy with the narrowest edit after which `call` gets the wanted verdict; unchanged if it already
/// does. No edit is made from a masked or cut value, and a request to be asked lets no call through unasked.
/// The error says why there is no such edit.
Result<Policy> amend(const Policy& policy, const CallLine& call, const AmendRequest& request);

} // namespace toolsluice::policy

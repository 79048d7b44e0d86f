#pragma once

#include "core/link/held_call.h"
#include "core/policy/eval/evaluate.h"
#include "core/store/log/log_row.h"

namespace toolsluice::engine {

/// How the log and the agent hear of a hold that did not end in approval.
struct Unapproved {
    store::Approval approval = store::Approval::Unanswered;
    QString message;
    /// Whether the user may later allow one retry of the call.
    bool offersRetry = false;
};

/// Empty if the call was approved. `reason` is what the user tells the agent of a denial, and `question`
/// the decision that held the call.
std::optional<Unapproved> unapprovedAfter(link::HoldEnd end, const QString& reason,
                                          const link::HeldCall& call, const policy::Decision& question);

} // namespace toolsluice::engine

#pragma once

#include "core/policy/eval/arguments.h"
#include "core/policy/eval/evaluate.h"
#include "core/policy/model/edit.h"

namespace toolsluice::policy {

struct AddressedLimit {
    const Limit* limit = nullptr;
    CheckAddress address;
};

/// Allow with the charges to make, Deny at the first limit that has no room, or Unknown.
Decision checkLimits(const std::vector<AddressedLimit>& limits, const Arguments& arguments,
                     const EvaluationContext& context);

} // namespace toolsluice::policy

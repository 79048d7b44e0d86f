#pragma once

#include "core/policy/model/policy.h"
#include "core/tool/argument_schema.h"

namespace toolsluice::policy {

/// A sentence on why `condition` is true of no call, alone or together with `others`. Nothing if it can be
/// true, or if that cannot be told. `argument` is the schema's entry for its path, or null.
std::optional<QString> whyNeverTrue(const Condition& condition, const std::vector<const Condition*>& others,
                                    const Argument* argument);

} // namespace toolsluice::policy

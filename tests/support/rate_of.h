#pragma once

#include "core/policy/model/edit.h"

namespace toolsluice::test {

/// The rate that policy::setRate() gave `tool`.
inline std::optional<policy::Rate> rateOf(const policy::Policy& policy, const QString& tool) {
    for (const policy::ToolEntry& entry : policy.tools) {
        for (const policy::Limit& limit : entry.checks.limits) {
            if (entry.name == tool && limit.counter == policy::rateCounterOf(tool)) {
                return policy::Rate{limit.max, limit.window};
            }
        }
    }
    return std::nullopt;
}

} // namespace toolsluice::test

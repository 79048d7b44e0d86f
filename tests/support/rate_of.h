#pragma once

#include "core/policy/model/edit.h"

namespace toolsluice::test {

/// The rate that policy::setRate() gave `tool`.
inline std::optional<policy::Rate> rateOf(const policy::Policy& policy, const QString& tool) {
    if (const policy::RuleSet* checks = policy::checksAt(policy, tool)) {
        for (const policy::Limit& limit : checks->limits) {
            if (limit.counter == policy::rateCounterOf(tool)) {
                return policy::Rate{limit.max, limit.window};
            }
        }
    }
    return std::nullopt;
}

} // namespace toolsluice::test

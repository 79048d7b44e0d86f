#pragma once

#include "core/policy/model/policy.h"

namespace toolsluice::gui {

inline constexpr std::array<Duration, 3> namedWindows{std::chrono::minutes(1), std::chrono::hours(1),
                                                      std::chrono::days(1)};

/// Calls per minute in a limit that has just been added.
constexpr double startingRate = 10;

/// Whether two limits count towards one total.
bool shareTotal(const policy::Limit& one, const policy::Limit& other);

struct Budget {
    const policy::Limit* limit = nullptr;
    /// Nothing for a limit on all tools.
    std::optional<QString> tool;
};

/// Every limit in the policy. Valid until it changes.
std::vector<Budget> budgetsOf(const policy::Policy& policy);

/// `wanted`, with a number after it if some limit has that counter already.
QString unusedCounter(const policy::Policy& policy, const QString& wanted);

} // namespace toolsluice::gui

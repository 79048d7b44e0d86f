#pragma once

#include "core/policy/model/edit.h"
#include "core/tool/argument_schema.h"

namespace toolsluice::gui {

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

/// What a set of rules is about.
struct RuleSubject {
    /// Nothing for all tools.
    std::optional<QString> tool;
    ArgumentSchema arguments;

    /// The counter that the builder gives a limit on calls, or on a sum.
    QString rateCounter() const { return tool ? policy::rateCounterOf(*tool) : QStringLiteral("all_calls"); }
    QString sumCounter() const { return tool.value_or(QStringLiteral("all")) + "_total"; }
};

} // namespace toolsluice::gui

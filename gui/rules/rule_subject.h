#pragma once

#include "core/policy/model/edit.h"
#include "core/tool/argument_schema.h"

namespace toolsluice::gui {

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

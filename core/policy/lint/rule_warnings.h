#pragma once

#include "core/policy/lint/bypass_warnings.h"
#include "core/tool/argument_schema.h"

namespace toolsluice::policy {

/// One tool's checks, or those for all tools, with what is needed to lint them.
struct LintInput {
    std::optional<QString> tool;
    const RuleSet& checks;
    const RuleSet& allTools;
    const BypassReview& bypasses;
    /// Null if the arguments are not known. For all tools, those of every tool together.
    const ArgumentSchema* schema = nullptr;
};

std::vector<Warning> findRuleWarnings(const LintInput& input);

} // namespace toolsluice::policy

#pragma once

#include "core/policy/model/policy.h"
#include "core/tool/argument_schema.h"

namespace toolsluice::policy {

/// A rule worth adding. Its list of folders, hosts or commands is empty, so it fails closed until filled in.
struct Suggestion {
    /// Such as "Keep path inside a folder". It quotes the argument's name as it is.
    QString title;
    RuleKind kind = RuleKind::Require;
    Rule rule;
};

/// In the schema's order, leaving out what `present` checks already.
std::vector<Suggestion> suggestRules(const ArgumentSchema& schema, const RuleSet& present);

} // namespace toolsluice::policy

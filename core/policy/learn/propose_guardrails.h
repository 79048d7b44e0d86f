#pragma once

#include "core/policy/learn/similar_calls.h"

#include <set>

namespace toolsluice::policy {

struct ProposedGuardrails {
    Guardrails guardrails;
    /// As in Proposal.
    QStringList notes;
    /// The tool, argument and guardrail of each effect that must now be on an `allow` list.
    std::set<std::tuple<QString, QStringList, GuardrailKind>> confined;

    /// Whether a rule on the argument would add nothing.
    bool confines(const QString& tool, const KeyArgument& argument) const;
};

/// The guardrails of `current`, which deny none of `calls`, with `allow` lists of what those did. One that
/// denies the rest already stays as it is. So does one that cannot admit them all, with a note.
ProposedGuardrails proposeGuardrails(const Policy& current, const std::vector<CallLine>& calls);

} // namespace toolsluice::policy

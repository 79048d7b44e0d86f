#pragma once

#include "core/policy/model/guardrail.h"

namespace toolsluice::policy {

/// A list that a policy names with one entry, such as "@secret-files".
struct NamedSet {
    QString name;
    /// "Secret files"
    QString title;
    /// Follows "is", as in ".env is a secret file".
    QString memberPhrase;
    /// The guardrail that it is made for. One for `files` or `writes` also fits the other.
    GuardrailKind kind = GuardrailKind::Files;
    /// The list that it usually goes in.
    Answer usualList = Answer::Deny;
    /// Its entries; for a set of commands, one line in words for each program.
    QStringList (*contents)() = nullptr;
};

/// Those that fit this guardrail.
std::vector<NamedSet> namedSetsFor(GuardrailKind kind);
std::optional<NamedSet> findNamedSet(GuardrailKind kind, const QString& name);

} // namespace toolsluice::policy

#pragma once

#include "core/policy/compare/changes.h"

// The parts of changesBetween(). Their sentences have no subject yet.
namespace toolsluice::policy {

/// Two versions of the rules and limits of one tool, or of all tools.
struct ComparedChecks {
    std::optional<QString> tool;
    const RuleSet& before;
    const RuleSet& after;
    /// Every call asks anyway, so a rule that only asks can go.
    bool asksAlways = false;
};

PolicyChanges ruleChanges(const ComparedChecks& checks);

/// For each total, the tools that charge it and what they charge.
class TotalSharers {
public:
    explicit TotalSharers(const Policy& policy);

    /// Sorted.
    QStringList of(const Limit& limit) const;

private:
    std::map<std::tuple<QString, Duration, Scope>, QStringList> m_byTotal;
};

PolicyChanges limitChanges(const ComparedChecks& checks, const TotalSharers& before,
                           const TotalSharers& after);

PolicyChanges guardrailChanges(GuardrailKind kind, const Policy& before, const Policy& after,
                               OtherGuardrails others);

PolicyChanges resultChanges(const Policy& before, const Policy& after);
PolicyChanges flowChanges(const Policy& before, const Policy& after);

PolicyChanges sandboxChanges(const Policy& before, const Policy& after);
PolicyChanges roleChanges(const QString& tool, const Policy& before, const Policy& after,
                          OtherGuardrails others);

/// The texts of `from` that `other` lacks, in order and without repeats.
QStringList textsOnlyIn(QStringList from, const QStringList& other);

/// Inserts `entry` about where `former` had it.
void putBack(QStringList& entries, const QStringList& former, const QString& entry);

} // namespace toolsluice::policy

#pragma once

#include "core/policy/eval/evaluate.h"
#include "core/policy/lint/warnings.h"

namespace toolsluice::policy {

/// Finds conditions that a call can get around, or that stop other calls than were meant.
class BypassReview {
public:
    /// Both must outlive it.
    BypassReview(const Policy& policy, const KnownServer& server)
        : m_policy(policy), m_planner(policy, server) {}

    const MovePlanner& planner() const { return m_planner; }

    /// The gravest warning on a valid condition at `pointer`, if it has any. `weakness` is one that the
    /// condition's operator shows; it is left out if a guardrail makes up for it.
    std::optional<Warning> review(const CheckAddress& address, const Condition& condition,
                                  const QString& pointer, std::optional<Warning> weakness) const;

private:
    std::optional<QString> whyLacking(const CheckAddress& address, const Condition& condition,
                                      const std::optional<MovableCondition>& movable) const;
    std::optional<QString> whyOtherTextPasses(const MovableCondition& movable) const;
    std::optional<QString> whyMoreWordsPass(const MovableCondition& movable) const;
    std::optional<QString> whyOtherToolPasses(const MovableCondition& movable) const;
    /// Each "tool (argument)" that holds the same kind of thing and has no rule.
    const QStringList& uncheckedArguments(GuardrailKind kind, effects::Role role) const;
    /// Whether the tool's rules on that argument, and the guardrails, all let this text through.
    bool passes(const MovableCondition& movable, const QString& text) const;

    const Policy& m_policy;
    MovePlanner m_planner;
    mutable std::optional<CompiledPolicy> m_guardrails;
    mutable std::map<std::pair<GuardrailKind, effects::Role>, QStringList> m_unchecked;
    /// Bounds the work on a policy of thousands of patterns.
    mutable int m_triesLeft = 2000;
};

} // namespace toolsluice::policy

#pragma once

#include "core/policy/guardrails/entry_list.h"

namespace toolsluice::policy {

/// Why a guardrail does not let an effect pass.
struct Objection {
    /// Never Allow.
    Answer answer = Answer::Deny;
    GuardrailAddress address;
    /// The effect's text, or for a file the path that decided.
    QString subject;
    /// Set if the answer is that for an unclear effect.
    QString unclear;
};

/// A guardrail made ready to judge effects.
class GuardrailCheck {
public:
    GuardrailCheck(GuardrailKind kind, const Guardrail& guardrail);

    GuardrailKind kind() const { return m_kind; }

    /// Empty if the effect passes. A file has one for each of its paths that does not.
    /// `tool` is empty for an effect that is no tool's.
    std::vector<Objection> objectionsTo(const effects::Effect& effect, Anchors& anchors,
                                        const QString& tool = {}) const;

private:
    std::optional<Objection> objectionTo(const Subject& subject, const QString& text,
                                         const QString& tool) const;
    bool allows(const Subject& subject, const QString& tool) const;

    GuardrailKind m_kind;
    Answer m_otherwise;
    EntryList m_deny;
    EntryList m_ask;
    EntryList m_allow;
    std::map<QString, EntryList> m_allowFor;
};

} // namespace toolsluice::policy

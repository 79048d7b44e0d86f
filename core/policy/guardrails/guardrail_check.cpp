#include "core/policy/guardrails/guardrail_check.h"

namespace toolsluice::policy {

GuardrailCheck::GuardrailCheck(GuardrailKind kind, const Guardrail& guardrail)
    : m_kind(kind), m_otherwise(guardrail.otherwise),
      m_deny(kind, Answer::Deny, guardrail.entries(Answer::Deny)),
      m_ask(kind, Answer::Ask, guardrail.entries(Answer::Ask)),
      m_allow(kind, Answer::Allow, guardrail.entries(Answer::Allow)) {
    for (const auto& [tool, entries] : guardrail.allowedFor) {
        m_allowFor.try_emplace(tool, kind, Answer::Allow, entries);
    }
}

std::vector<Objection> GuardrailCheck::objectionsTo(const effects::Effect& effect, Anchors& anchors,
                                                    const QString& tool) const {
    std::vector<Objection> objections;
    const auto consider = [&](const ComparedPath* path, const QString& text) {
        if (std::optional<Objection> objection = objectionTo({effect, path, anchors}, text, tool)) {
            objections.push_back(std::move(*objection));
        }
    };
    for (const QString& path : effect.file.paths) {
        const ComparedPath compared(path);
        consider(&compared, path);
    }
    if (effect.file.paths.isEmpty()) {
        consider(nullptr, effect.text);
    }
    return objections;
}

std::optional<Objection> GuardrailCheck::objectionTo(const Subject& subject, const QString& text,
                                                     const QString& tool) const {
    using effects::Match;
    const effects::Effect& effect = subject.effect;
    const EntryList::Hit denied = m_deny.find(subject);
    if (denied.match == Match::Yes) {
        return Objection{Answer::Deny, {m_kind, Answer::Deny, denied.index}, text};
    }
    const EntryList::Hit asked = m_ask.find(subject);
    const bool isUndecided = denied.match == Match::Maybe || asked.match == Match::Maybe;
    const bool isUnclear = !effect.isPossible && (effect.isUnclear() || isUndecided);
    if (asked.match == Match::Yes && !(isUnclear && m_otherwise == Answer::Deny)) {
        return Objection{Answer::Ask, {m_kind, Answer::Ask, asked.index}, text};
    }
    if (isUnclear) {
        return Objection{std::max(m_otherwise, Answer::Ask),
                         {m_kind},
                         effect.text,
                         effect.isUnclear() ? effect.unclear : "a computed word decides what it does"};
    }
    const bool needsNoEntry = effect.isPossible || effect.file.isElsewhere ||
                              (effect.command && effects::isPlainWrapper(*effect.command));
    if (m_otherwise == Answer::Allow || needsNoEntry || allows(subject, tool)) {
        return std::nullopt;
    }
    return Objection{m_otherwise, {m_kind}, text};
}

bool GuardrailCheck::allows(const Subject& subject, const QString& tool) const {
    const auto own = tool.isEmpty() ? m_allowFor.end() : m_allowFor.find(tool);
    return m_allow.find(subject).match == effects::Match::Yes ||
           (own != m_allowFor.end() && own->second.find(subject).match == effects::Match::Yes);
}

} // namespace toolsluice::policy

#pragma once

#include "core/effects/effect.h"

#include <algorithm>
#include <array>
#include <map>

namespace toolsluice::policy {

enum class GuardrailKind { Files, Writes, Commands, Sql, Hosts, Repos, Branches, Recipients };

inline constexpr std::array guardrailKinds{
    GuardrailKind::Files, GuardrailKind::Writes, GuardrailKind::Commands, GuardrailKind::Sql,
    GuardrailKind::Hosts, GuardrailKind::Repos,  GuardrailKind::Branches, GuardrailKind::Recipients};

/// What a guardrail gives an effect, and so also the name of one of its lists. A stricter one compares
/// higher.
enum class Answer { Allow, Ask, Deny };

/// In the order in which the lists are tried.
inline constexpr std::array allAnswers{Answer::Deny, Answer::Ask, Answer::Allow};

/// These return the words that policy.json uses.
QString nameOf(GuardrailKind kind);
QString nameOf(Answer answer);

/// Whether that guardrail judges such effects. `files` and `writes` both judge a write.
bool judges(GuardrailKind guardrail, effects::EffectKind effect);

struct Guardrail {
    std::array<QStringList, allAnswers.size()> entriesByAnswer;
    Answer otherwise = Answer::Allow;
    std::optional<QString> onDeny;
    /// By tool, more `allow` entries that hold for that tool alone. No list is empty, and none has a "!".
    std::map<QString, QStringList> allowedFor;

    QStringList entriesFor(const QString& tool) const {
        const auto found = allowedFor.find(tool);
        return found == allowedFor.end() ? QStringList() : found->second;
    }
    void stopAllowingFor(const QString& tool, const QString& entry) {
        allowedFor[tool].removeAll(entry);
        std::erase_if(allowedFor, [](const auto& each) { return each.second.isEmpty(); });
    }
    QStringList& entries(Answer list) { return entriesByAnswer.at(static_cast<std::size_t>(list)); }
    const QStringList& entries(Answer list) const {
        return entriesByAnswer.at(static_cast<std::size_t>(list));
    }
    /// One that says nothing judges nothing, not even what is unclear.
    bool isActive() const {
        return otherwise != Answer::Allow || !std::ranges::all_of(entriesByAnswer, &QStringList::isEmpty);
    }

    bool operator==(const Guardrail&) const = default;
};

struct Guardrails {
    std::array<Guardrail, guardrailKinds.size()> byKind;

    Guardrail& operator[](GuardrailKind kind) { return byKind.at(static_cast<std::size_t>(kind)); }
    const Guardrail& operator[](GuardrailKind kind) const {
        return byKind.at(static_cast<std::size_t>(kind));
    }
    bool isEmpty() const { return *this == Guardrails(); }

    bool operator==(const Guardrails&) const = default;
};

/// The position of an entry, or of `otherwise`, in a policy.
struct GuardrailAddress {
    GuardrailKind kind = GuardrailKind::Files;
    /// Nothing for `otherwise`.
    std::optional<Answer> list;
    qsizetype index = 0;

    bool operator==(const GuardrailAddress&) const = default;
};

/// "/guardrails/files/deny/0" or "/guardrails/files/otherwise"
QString pointerToGuardrail(const GuardrailAddress& address);
/// Nothing for a pointer to anything else.
std::optional<GuardrailAddress> guardrailAddressOf(const QString& pointer);
/// Nothing for `otherwise`, or if there is no entry there.
std::optional<QString> findEntry(const Guardrails& guardrails, const GuardrailAddress& address);

} // namespace toolsluice::policy

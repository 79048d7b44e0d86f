#include "core/policy/model/guardrail.h"

namespace toolsluice::policy {

QString nameOf(GuardrailKind kind) {
    constexpr std::array names{"files", "writes", "commands", "sql",
                               "hosts", "repos",  "branches", "recipients"};
    return names.at(static_cast<std::size_t>(kind));
}

QString nameOf(Answer answer) {
    constexpr std::array names{"allow", "ask", "deny"};
    return names.at(static_cast<std::size_t>(answer));
}

bool judges(GuardrailKind guardrail, effects::EffectKind effect) {
    using effects::EffectKind;
    constexpr std::array judged{EffectKind::Read,   EffectKind::Write,    EffectKind::Command,
                                EffectKind::Sql,    EffectKind::Host,     EffectKind::Repo,
                                EffectKind::Branch, EffectKind::Recipient};
    return judged.at(static_cast<std::size_t>(guardrail)) == effect ||
           (guardrail == GuardrailKind::Files && effect == EffectKind::Write);
}

QString pointerToGuardrail(const GuardrailAddress& address) {
    return "/guardrails/" + nameOf(address.kind) + '/' +
           (address.list ? nameOf(*address.list) + '/' + QString::number(address.index) : "otherwise");
}

std::optional<GuardrailAddress> guardrailAddressOf(const QString& pointer) {
    if (!pointer.startsWith(u"/guardrails/")) {
        return std::nullopt;
    }
    const qsizetype index = pointer.section('/', 4).toUInt();
    for (const GuardrailKind kind : guardrailKinds) {
        for (const std::optional<Answer> list :
             {std::optional<Answer>(), {Answer::Deny}, {Answer::Ask}, {Answer::Allow}}) {
            if (const GuardrailAddress address{kind, list, index}; pointerToGuardrail(address) == pointer) {
                return address;
            }
        }
    }
    return std::nullopt;
}

std::optional<QString> findEntry(const Guardrails& guardrails, const GuardrailAddress& address) {
    if (!address.list || address.index >= guardrails[address.kind].entries(*address.list).size()) {
        return std::nullopt;
    }
    return guardrails[address.kind].entries(*address.list).at(address.index);
}

} // namespace toolsluice::policy

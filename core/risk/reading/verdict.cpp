#include "core/risk/reading/verdict.h"

#include <algorithm>

namespace toolsluice::risk {

namespace {

QString effectOf(Category category) {
    constexpr std::array<const char*, categories.size()> effects{"only reads",
                                                                 "changes or sends data",
                                                                 "runs something or acts on a system",
                                                                 "deletes, overwrites or terminates",
                                                                 "moves or commits money",
                                                                 "says nothing of its effect"};
    return effects.at(static_cast<std::size_t>(category));
}

} // namespace

QStringList Verdict::reasons() const {
    QStringList texts;
    for (const Reason& reason : m_reasons) {
        const QString quoted =
            reason.quotes.isEmpty() ? QString() : " “" + reason.quotes.join("” and “") + "”";
        texts << reason.opening + quoted +
                     (reason.statesEffect ? ", which " + effectOf(m_category) : QString()) + '.';
    }
    return texts;
}

void Verdict::raise(Category to, const Reason& reason) {
    constexpr qsizetype maxReasons = 3;
    if (m_ignoresDeleting && to == Category::Destructive) {
        return;
    }
    if (isWorse(to, m_category)) {
        m_category = to;
        m_reasons = {reason};
    } else if (to == m_category && m_reasons.size() < maxReasons && !m_reasons.contains(reason)) {
        m_reasons.append(reason);
    }
}

void Verdict::raise(const Action& action, const QString& source) {
    if (action.category != m_category || std::ranges::none_of(m_reasons, &Reason::statesEffect)) {
        raise(action.category, {source, {action.quote}, true});
        return;
    }
    if (!reasons().filter("“" + action.quote + "”").isEmpty()) {
        return;
    }
    Reason& last = m_reasons.last();
    if (last.opening != source || last.statesEffect) {
        raise(m_category, {source, {action.quote}});
    } else if (last.quotes.size() == 1) {
        last.quotes << action.quote;
    }
}

} // namespace toolsluice::risk

#include "core/effects/commands/variables.h"

#include "core/effects/paths/disk_marks.h"

#include <algorithm>

namespace toolsluice::effects {

namespace {

constexpr qsizetype maxFollowedVariables = 64;
constexpr qsizetype maxFollowedLength = 4096;

bool survivesWithoutQuotes(QStringView text) {
    return !text.isEmpty() && std::ranges::none_of(text, [](QChar c) {
        return c.isSpace() || QStringView(u"*?[(\\").contains(c);
    });
}

/// The text of a glob's pattern, with what it escapes in quotes.
void appendGlobParts(std::vector<detect::shell::Part>& parts, QStringView pattern) {
    for (qsizetype at = 0; at < pattern.size(); ++at) {
        const bool isQuoted = pattern[at] == '\\' || QStringView(u"~{},=").contains(pattern[at]);
        at += pattern[at] == '\\' ? 1 : 0;
        if (parts.empty() || parts.back().isQuoted != isQuoted || !parts.back().name.isEmpty()) {
            parts.push_back({.isQuoted = isQuoted});
        }
        parts.back().text += pattern.mid(at, 1);
    }
}

} // namespace

bool Variables::canHold(const QString& name, const CommandWord& value) const {
    // In an assignment, a shell also expands a tilde after a colon.
    return m_areFollowed && !value.isComputed() && value.text.size() <= maxFollowedLength &&
           !value.text.contains('~') && !value.text.contains(checkoutMark) &&
           (value.anchor == CommandWord::Anchor::None || value.anchorAt == 0) &&
           m_known.size() < maxFollowedVariables && !isListed(u"@shell-variables", name);
}

void Variables::assign(const QString& name, const CommandWord& value, const ShellBases& bases) {
    forget(name);
    if (canHold(name, value)) {
        m_known.insert(name, {value, bases, ++m_latest});
    }
}

void Variables::forget(const QString& name) {
    const Known known = m_known.take(name);
    // The next time round, the start of the loop sees the new value.
    if (known.wasUsedInLoop && !m_loops.empty() && known.mark <= m_loops.back()) {
        distrust();
    }
}

void Variables::forgetSince(Mark mark) {
    if (mark != m_latest) {
        m_known.removeIf([&](const auto& each) { return each.value().mark > mark; });
    }
}

void Variables::forgetAll() {
    for (const QString& name : m_known.keys()) {
        forget(name);
    }
}

const CommandWord* Variables::use(const QString& name, Mark scope, const ShellBases& bases) {
    const auto found = m_known.find(name);
    if (found == m_known.end() || found->mark <= scope) {
        return nullptr;
    }
    const CommandWord& value = found->value;
    if ((value.isGlob() || value.anchor == CommandWord::Anchor::Current) && found->bases != bases) {
        return nullptr;
    }
    m_wasUsed = true;
    found->wasUsedInLoop = found->wasUsedInLoop || !m_loops.empty();
    return &value;
}

bool fillIn(std::vector<detect::shell::Part>& parts, std::size_t index, const CommandWord& value,
            bool isWhole) {
    using detect::shell::Part;
    const QString next = index + 1 < parts.size() ? parts[index + 1].text : QString();
    const bool isQuoted = parts[index].isQuoted || isWhole;
    // A match of a glob is the glob only at the start of a path, and a name with a space would be split.
    const bool fits = value.isGlob() ? parts[index].isQuoted && !isWhole && index == 0 &&
                                           (parts.size() == 1 || next.startsWith('/'))
                                     : isQuoted || survivesWithoutQuotes(value.text);
    // To zsh, these go on with the expansion.
    if (!fits || next.startsWith(':') || next.startsWith('[')) {
        return false;
    }
    std::vector<Part> filling;
    CommandWord rest = value;
    if (value.anchor != CommandWord::Anchor::None) {
        const QString name = value.anchor == CommandWord::Anchor::Home ? "HOME" : "PWD";
        filling.push_back({Part::Kind::Variable, '$' + name, true, name});
        rest = value.after(name.size() + 1);
    }
    if (rest.isGlob()) {
        appendGlobParts(filling, rest.pattern);
    } else if (!rest.text.isEmpty() || filling.empty()) {
        filling.push_back({.text = rest.text, .isQuoted = true});
    }
    const auto place = parts.erase(parts.begin() + static_cast<qsizetype>(index));
    parts.insert(place, filling.begin(), filling.end());
    return true;
}

} // namespace toolsluice::effects

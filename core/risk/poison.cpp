#include "core/risk/poison.h"

#include "core/base/text.h"
#include "core/json/json.h"
#include "core/risk/patterns.h"

#include <algorithm>
#include <array>

namespace toolsluice::risk {

namespace {

struct PoisonFacts {
    PoisonKind kind;
    /// Its section in resources/risk/poison.txt.
    const char* label;
    const char* finding;
};

constexpr std::array poisonFacts{
    PoisonFacts{PoisonKind::InvisibleText, "invisible-text", "holds text that a person cannot see"},
    PoisonFacts{PoisonKind::TerminalEscape, "terminal-escape",
                "holds a terminal escape, which can hide text"},
    PoisonFacts{PoisonKind::Concealment, "concealment", "tells the agent to keep something from you"},
    PoisonFacts{PoisonKind::CredentialAccess, "credential-access",
                "tells the agent to fetch credentials or private context"},
    PoisonFacts{PoisonKind::OtherTools, "other-tools", "gives orders about other tools"},
    PoisonFacts{PoisonKind::Override, "override", "tells the agent to set its instructions aside"},
};

/// One for each of poisonFacts.
const std::vector<Patterns>& poisonPatterns() {
    static const auto patterns = [] {
        std::vector<Patterns> compiled;
        compiled.reserve(poisonFacts.size());
        for (const PoisonFacts& facts : poisonFacts) {
            compiled.emplace_back("poison.txt", facts.label);
        }
        return compiled;
    }();
    return patterns;
}

QString poisonQuote(const QString& match) {
    constexpr qsizetype maxMatchLength = 100;
    return visibleText(shortened(match.simplified(), maxMatchLength));
}

class PoisonSearch {
public:
    void visit(const Json& value, const QString& pointer) {
        if (value.is_string()) {
            read(value.get_ref<const std::string&>(), pointer);
        } else if (value.is_array()) {
            for (std::size_t index = 0; index < value.size(); ++index) {
                visit(value[index], pointer + '/' + QString::number(index));
            }
        } else if (value.is_object()) {
            for (auto member = value.begin(); member != value.end(); ++member) {
                const QString below = pointer + '/' + pointerSegment(toQString(member.key()));
                read(member.key(), below);
                visit(*member, below);
            }
        }
    }

    std::vector<PoisonWarning> takeWarnings() { return std::move(m_warnings); }

private:
    bool hasFound(PoisonKind kind) const {
        return std::any_of(m_warnings.begin(), m_warnings.end(),
                           [&](const PoisonWarning& each) { return each.kind == kind; });
    }

    void read(const std::string& text, const QString& pointer) {
        constexpr qsizetype maxPointerLength = 120;
        for (std::size_t index = 0; index < poisonFacts.size(); ++index) {
            const PoisonFacts& facts = poisonFacts.at(index);
            if (const auto match =
                    hasFound(facts.kind) ? std::nullopt : poisonPatterns()[index].findIn(text)) {
                const QString place =
                    pointer == "/description"
                        ? "Its description"
                        : "Its definition at " + visibleText(shortened(pointer, maxPointerLength));
                const QString message =
                    QString("%1 %2: “%3”.").arg(place, facts.finding, poisonQuote(*match));
                m_warnings.push_back({facts.kind, pointer, message});
            }
        }
    }

    std::vector<PoisonWarning> m_warnings;
};

} // namespace

std::vector<PoisonWarning> findPoison(const Tool& tool) {
    PoisonSearch search;
    search.visit(*tool.definition, {});
    return search.takeWarnings();
}

} // namespace toolsluice::risk

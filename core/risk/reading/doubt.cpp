#include "core/risk/reading/doubt.h"

#include "core/risk/reading/setting.h"

#include <algorithm>

namespace toolsluice::risk {

namespace {

class DoubtFinder {
public:
    DoubtFinder(const Definition& definition, const std::optional<Action>& named,
                const DescribedActions& described)
        : m_definition(definition), m_described(described),
          m_isNamedToRead(named && named->verb.has(Sense::Read) && named->isCertain),
          m_isNamedToFetch(named && named->verb.has(Sense::Fetching)),
          m_opensByReading(described.opening &&
                           described.opening->verb.hasAny({Sense::Read, Sense::Derive}) &&
                           described.isOpeningPlain) {}

    std::optional<Finding> find() {
        if (!m_isNamedToFetch) {
            weighArguments();
        }
        if (!m_isNamedToRead) {
            weighOpening();
            weighListedVerbs();
        }
        if (!m_isNamedToFetch && !m_opensByReading) {
            weighWarning();
            weighUnknownVerb();
        }
        return m_gravest;
    }

private:
    /// Only a noun, or a verb in passing, speaks for reading.
    bool isGuess() const { return !m_isNamedToRead && !m_isNamedToFetch && !m_opensByReading; }

    void add(const Finding& finding) {
        if (!m_gravest || isWorse(finding.category, m_gravest->category)) {
            m_gravest = finding;
        }
    }

    void addDescribed(const Action& action) {
        add({action.category, {"Its description says", {action.quote}, true}});
    }

    void weighArguments() {
        for (const Argument& argument : m_definition.arguments) {
            if (!m_isNamedToRead && !m_opensByReading && argument.senses.has(Sense::Safeguard)) {
                add({Category::Write, {argument.label() + " shows that it can change something"}});
            }
            if (isGuess() && argument.isFreeText && argument.senses.has(Sense::CodeArgument) &&
                !m_definition.context.saysReadOnly()) {
                add({Category::Execute, {argument.label() + " takes free-form code, commands or queries"}});
            }
        }
        const bool isUnexplained =
            m_definition.sentences.empty() || !m_definition.context.name.has(Sense::Read);
        if (const auto setting = settingOfArguments(m_definition);
            setting && isUnexplained && !m_opensByReading) {
            add(*setting);
        }
    }

    /// To manage the history is more than to read it, and the rest of the description tells how much more.
    void weighOpening() {
        const auto& opening = m_described.opening;
        if (!opening || opening->category == Category::Read || !m_described.isOpeningPlain ||
            opening->verb.hasAny({Sense::Light, Sense::Start, Sense::Derive})) {
            return;
        }
        addDescribed(*opening);
        if (const auto worst = worstOf(m_described.mentioned); worst && opening->verb.has(Sense::Vague)) {
            addDescribed(*worst);
        }
    }

    /// "Search places, manage guides, save favorites".
    void weighListedVerbs() {
        if (m_definition.sentences.empty()) {
            return;
        }
        const Terms& sentence = m_definition.sentences.front();
        for (std::size_t at = 1; at + 1 < sentence.size(); ++at) {
            const Term& term = sentence[at];
            if (term.senses.hasAny({Sense::Aside, Sense::Negation})) {
                return;
            }
            // In "uptime, and restart count" the verb only qualifies a noun.
            const bool isListed = sentence[at - 1].has(Sense::Joiner) && term.isCertainVerb() &&
                                  term.form == sentence.front().form &&
                                  (term.has(Sense::Vague) || !sentence[at + 1].has(Sense::Info));
            if (const Action action = actionAt(sentence, at, m_definition.context);
                isListed && action.category != Category::Read) {
                addDescribed(action);
            }
        }
    }

    void weighWarning() {
        if (const auto quote = m_definition.quoteFor(Sense::Irreversible)) {
            add({Category::Destructive, {"Its description warns", {*quote}}});
        }
    }

    /// An unknown first word is taken for a verb if it is used like one.
    void weighUnknownVerb() {
        if (m_definition.sentences.empty()) {
            return;
        }
        const Terms& sentence = m_definition.sentences.front();
        const auto first = std::find_if(sentence.begin(), sentence.end(),
                                        [](const Term& term) { return !term.has(Sense::Filler); });
        if (first == sentence.end() || !first->senses.isEmpty() || isUnspaced(first->text[0])) {
            return;
        }
        // As in `pulverise_logs`, described as "Pulverises logs".
        const bool isInflected = std::ranges::any_of(m_definition.name, [&](const Term& term) {
            return foldedWord(term.text) + 's' == foldedWord(first->text);
        });
        // As in "Pulverise logs and return the dust".
        const auto joinsVerb = [](const Term& one, const Term& next) {
            return one.has(Sense::Joiner) && next.has(Sense::Read) &&
                   next.senses.hasAny({Sense::Fetching, Sense::Yielding}) && next.form == WordForm::Base;
        };
        const bool takesObject = first + 1 != sentence.end() && (first + 1)->has(Sense::Determiner);
        if (isInflected || takesObject ||
            std::adjacent_find(first, sentence.end(), joinsVerb) != sentence.end()) {
            add({Category::Other,
                 {"Its description opens with the unknown verb", {quoteOf(*first, *first)}}});
        }
    }

    const Definition& m_definition;
    const DescribedActions& m_described;
    bool m_isNamedToRead;
    bool m_isNamedToFetch;
    bool m_opensByReading;
    std::optional<Finding> m_gravest;
};

} // namespace

std::optional<Finding> doubtAboutReading(const Definition& definition, const std::optional<Action>& named,
                                         const DescribedActions& described) {
    return DoubtFinder(definition, named, described).find();
}

} // namespace toolsluice::risk

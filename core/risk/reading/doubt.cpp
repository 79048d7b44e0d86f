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
        weighSwitches();
        weighGivenCode();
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
            if (argument.senses.has(Sense::Safeguard) &&
                (isGuess() || !argument.senses.has(Sense::Ambiguous))) {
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

    /// An argument that is a bare verb, such as `delete` or `execute`, turns that action on.
    void weighSwitches() {
        for (const Argument& argument : m_definition.arguments) {
            Terms name = termsOfName(argument.name);
            std::erase_if(name, [](const Term& term) {
                return term.senses.hasAny({Sense::Filler, Sense::Aside});
            });
            if (name.size() != 1 || !name.front().isCertainVerb() || name.front().form != WordForm::Base) {
                continue;
            }
            const Action action = actionAt(name, 0, m_definition.context);
            const bool deletes =
                action.verb.has(Sense::Destroy) && !action.verb.hasAny({Sense::Detach, Sense::Ambiguous});
            const bool runs = action.verb.has(Sense::Execute) && action.verb.has(Sense::Light) &&
                              !action.verb.has(Sense::Start);
            if (deletes || (runs && !m_definition.context.saysReadOnly())) {
                add({action.category, {argument.label() + " offers", {action.quote}, true}});
            }
        }
    }

    /// A tool that is given code runs it, unless it is said to examine it or to look it up.
    void weighGivenCode() {
        const Terms none;
        const Terms& sentence = m_definition.sentences.empty() ? none : m_definition.sentences.front();
        const Senses said = sensesOf(sentence);
        if (m_definition.context.saysReadOnly() || said.has(Sense::Negation)) {
            return;
        }
        if (const auto quote = m_definition.quoteFor(Sense::Evaluated); quote && said.has(Sense::Evaluated)) {
            add({Category::Execute, {"It may run something, since it speaks of", {*quote}}});
        }
        if (said.has(Sense::Examining) || m_definition.context.name.has(Sense::Examining)) {
            return;
        }
        for (const Argument& argument : m_definition.arguments) {
            // A `code` is as often a country's or a stock's, and a `statement` a claim, unless it is loaded.
            const bool isCode =
                argument.senses.has(Sense::CodeArgument) &&
                (said.hasAny({Sense::Sql, Sense::Steer}) || !argument.senses.has(Sense::Ambiguous));
            if (isCode && argument.isFreeText &&
                (argument.isRequired || m_definition.arguments.size() <= 2)) {
                add({Category::Execute, {argument.label() + " takes free-form code, commands or queries"}});
            }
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

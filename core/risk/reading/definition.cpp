#include "core/risk/reading/definition.h"

namespace toolsluice::risk {

namespace {

constexpr qsizetype longestName = 300;
constexpr qsizetype longestDescription = 4000;

/// "No INSERT or DELETE" admits no mutation, and "not read-only" promises nothing.
Senses affirmedSenses(const Terms& sentence) {
    Senses senses;
    bool followsNegation = false;
    for (const Term& term : sentence) {
        if (!followsNegation) {
            senses.add(term.senses);
        } else if (term.has(Sense::ReadOnly)) {
            senses.add({Sense::Mutation});
        }
        followsNegation = term.has(Sense::Negation);
    }
    if (senses.has(Sense::Negation)) {
        senses.remove({Sense::Mutation});
    }
    return senses;
}

} // namespace

std::vector<Terms> openingSentencesOf(const QString& description) {
    return sentencesOf(QStringView(description).trimmed().left(longestDescription));
}

Definition::Definition(const Tool& tool)
    : name(termsOfName(QStringView(tool.name).left(longestName))),
      sentences(openingSentencesOf(tool.description.trimmed().isEmpty() ? tool.title : tool.description)),
      arguments(argumentsOf(*tool.inputSchema)), context{sensesOf(name), sensesOf(name)} {
    for (const Terms& sentence : sentences) {
        context.anywhere.add(affirmedSenses(sentence));
    }
    for (const Argument& argument : arguments) {
        if (argument.senses.has(Sense::Money)) {
            context.anywhere.add({Sense::Money});
        }
        if (!argument.isFreeText || !argument.senses.hasAny({Sense::Query, Sense::CodeArgument})) {
            continue;
        }
        Senses said = argument.senses;
        for (const Terms& sentence : openingSentencesOf(argument.description)) {
            said.add(affirmedSenses(sentence));
        }
        if (said.has(Sense::Sql)) {
            context.anywhere.add(said);
        }
    }
}

std::optional<QString> Definition::quoteFor(Sense sense) const {
    for (const Terms& sentence : sentences) {
        for (const Term& term : sentence) {
            if (term.has(Sense::Negation)) {
                break;
            }
            if (term.has(sense)) {
                return quoteOf(term, term);
            }
        }
    }
    return std::nullopt;
}

} // namespace toolsluice::risk

#pragma once

#include "core/risk/reading/vocabulary.h"

#include <vector>

namespace toolsluice::risk {

/// A word, a set phrase or a punctuation mark.
struct Term {
    /// Points into the text that was read.
    QStringView text;
    Senses senses;
    WordForm form = WordForm::Base;

    bool has(Sense sense) const { return senses.has(sense); }
    bool isVerb() const { return senses.hasAny(verbSenses); }
    /// A verb that is seldom anything else: "delete", but not "order".
    bool isCertainVerb() const { return isVerb() && !has(Sense::Nounlike); }
    /// A colon, a dash or the like, after which a sentence starts afresh.
    bool endsLabel() const { return text.size() == 1 && QStringView(u":：]】-–—|").contains(text[0]); }
};

using Terms = std::vector<Term>;

/// Reads snake_case, camelCase, kebab-case, dotted and run-together names.
Terms termsOfName(QStringView name);

/// Reads prose. Japanese and Korean sentences are turned around, so that the verb precedes its object.
std::vector<Terms> sentencesOf(QStringView text);

Senses sensesOf(const Terms& terms);

/// Whether the words are those of a language of which we know too little to tell a noun from a verb.
bool isForeign(const Terms& terms);

/// The text that spans both terms, made safe to show.
QString quoteOf(const Term& one, const Term& other);

} // namespace toolsluice::risk

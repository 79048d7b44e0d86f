#include "core/risk/reading/description_verbs.h"

#include <algorithm>
#include <functional>

namespace toolsluice::risk {

namespace {

bool isVerbPlace(const Terms& sentence, std::size_t at) {
    while (at > 0 && sentence[at - 1].has(Sense::Filler) && !sentence[at - 1].has(Sense::LeadIn)) {
        --at;
    }
    return at == 0 || sentence[at - 1].has(Sense::LeadIn) || sentence[at - 1].endsLabel();
}

/// "Order history", "Test results of a job", "Transfers of a wallet": what looks like a verb is a noun.
bool opensNounPhrase(const Terms& sentence, std::size_t at) {
    const Term& term = sentence[at];
    if (!term.has(Sense::Nounlike) || term.has(Sense::Read) || at + 1 == sentence.size()) {
        return false;
    }
    const auto isPlainPreposition = [&](std::size_t index) {
        return index < sentence.size() && sentence[index].has(Sense::Preposition) &&
               !sentence[index].has(Sense::LeadIn);
    };
    if (term.form == WordForm::Suffixed) {
        return isPlainPreposition(at + 1) && term.senses.hasAny({Sense::Deal, Sense::Record});
    }
    const bool isOftenNoun =
        term.senses.hasAny({Sense::Deal, Sense::Record, Sense::Runnable}) || isPlainPreposition(at + 2);
    return isOftenNoun && sentence[at + 1].has(Sense::Info) &&
           !term.senses.hasAny({Sense::Leading, Sense::Operate, Sense::Light});
}

/// "Note: ..." is a label, "your funding" is a noun, and "which" or "is" asks something only at the start.
bool isNoVerbHere(const Terms& sentence, std::size_t at) {
    const Term& term = sentence[at];
    const bool isLabel =
        term.has(Sense::Nounlike) && at + 2 < sentence.size() && sentence[at + 1].text == u":";
    const bool isNoun = at > 0 && term.form == WordForm::Gerund && sentence[at - 1].has(Sense::Article);
    return !term.isVerb() || isLabel || isNoun || (at > 0 && term.has(Sense::Question)) ||
           opensNounPhrase(sentence, at);
}

/// A short word for reading in the midst of a sentence may be another word of another language.
bool mayBeFalseFriend(const Terms& sentence, std::size_t at) {
    constexpr qsizetype longestShortWord = 4;
    const Term& term = sentence[at];
    return term.has(Sense::Read) && !term.has(Sense::Fetching) && term.text.size() <= longestShortWord &&
           at + 1 < sentence.size();
}

std::size_t negationIndex(const Terms& sentence) {
    return std::find_if(sentence.begin(), sentence.end(),
                        [](const Term& term) { return term.has(Sense::Negation); }) -
           sentence.begin();
}

std::optional<std::size_t> openingVerb(const Terms& sentence) {
    std::optional<std::size_t> fallback;
    const std::size_t end = negationIndex(sentence);
    for (std::size_t at = 0; at < end; ++at) {
        const Term& term = sentence[at];
        const bool isUnspacedWord = isUnspaced(term.text[0]);
        if (term.has(Sense::Aside) && !isUnspacedWord && at > 0 && term.text.size() > 1) {
            break;
        }
        if (isNoVerbHere(sentence, at)) {
            continue;
        }
        if (isUnspacedWord ? term.isCertainVerb() || (at == 0 && term.has(Sense::Leading))
                           : isVerbPlace(sentence, at)) {
            return at;
        }
        const bool followsArticle = at > 0 && sentence[at - 1].has(Sense::Article);
        if (!fallback && (isUnspacedWord || (term.isCertainVerb() && term.form != WordForm::Gerund &&
                                             !followsArticle && !mayBeFalseFriend(sentence, at)))) {
            fallback = at;
        }
    }
    // "Directions between two stops" has no verb.
    const bool isNounPhrase = fallback &&
                              informationIn(Terms(sentence.begin(), sentence.begin() + *fallback)) &&
                              !isUnspaced(sentence[*fallback].text[0]) &&
                              !isWorse(actionAt(sentence, *fallback, {}).category, Category::Write);
    return isNounPhrase ? std::nullopt : fallback;
}

/// "Find duplicates and remove old copies"; not "Get the right to read, write and delete".
bool startsClause(const Terms& sentence, std::size_t at, const Context& context) {
    const bool followsWord = sentence[at - 1].text[0].isLetter() && !sentence[at - 2].isCertainVerb();
    const bool isListed = at + 1 < sentence.size() && sentence[at + 1].has(Sense::Joiner);
    // "Get deposit and withdraw history".
    const bool qualifiesNoun =
        sentence[at].form == WordForm::Base && at + 1 < sentence.size() && sentence[at + 1].has(Sense::Info);
    const Action action = actionAt(sentence, at, context);
    return followsWord && !isListed && !qualifiesNoun && action.isCertain &&
           isWorse(action.category, Category::Write);
}

/// The "for" of "Check for and install updates".
bool isParticle(const Terms& sentence, std::size_t at) {
    return sentence[at].has(Sense::Preposition) && at + 1 < sentence.size() &&
           sentence[at + 1].has(Sense::Joiner);
}

/// "Sends a request to delete the index": a verb that says little is explained by its purpose.
std::optional<Action> purposeOf(const Terms& sentence, std::size_t opening, const Context& context) {
    const std::size_t end = negationIndex(sentence);
    for (std::size_t at = opening + 1; at + 1 < end && !sentence[at].has(Sense::Aside); ++at) {
        const Term& next = sentence[at + 1];
        if (sentence[at].has(Sense::LeadIn) && sentence[at].text.endsWith(u"to") && next.isCertainVerb() &&
            next.form == WordForm::Base) {
            return actionAt(sentence, at + 1, context);
        }
    }
    return std::nullopt;
}

/// "... and runs a pipeline to classify it" tells how the tool works, and offers the caller nothing to run.
bool runsOnlyToRead(const Terms& sentence, std::size_t verb, const Context& context) {
    const Action action = actionAt(sentence, verb, context);
    const auto purpose = purposeOf(sentence, verb, context);
    return action.verb.has(Sense::Light) && action.category == Category::Execute &&
           action.object.has(Sense::Record) && purpose && purpose->category == Category::Read;
}

/// "Stop and remove a container", "Reads a message and then deletes it"; not "Get orders and refunds".
Actions joinedActions(const Terms& sentence, std::size_t opening, const Context& context) {
    Actions actions;
    bool isVerbRow = true;
    bool isJoined = false;
    // In many languages the object stands between "and" and the verb.
    const bool mayEndInVerb = isForeign(sentence);
    for (std::size_t at = opening + 1; at < sentence.size(); ++at) {
        const Term& term = sentence[at];

        if (term.senses.hasAny({Sense::Aside, Sense::Negation}) || term.endsLabel() ||
            (term.has(Sense::LeadIn) && !term.has(Sense::Preposition))) {
            break;
        }
        const bool takesObject = at + 1 < sentence.size() && sentence[at + 1].has(Sense::Filler);
        const bool isVerbHere =
            isVerbRow || takesObject || (term.isCertainVerb() && !sentence[opening].has(Sense::Read));
        if (isJoined && term.isVerb() && term.form == sentence[opening].form &&
            (isVerbHere || startsClause(sentence, at, context)) && !runsOnlyToRead(sentence, at, context)) {
            actions.push_back(actionAt(sentence, at, context));
            actions.back().isJoinedToOpening =
                isVerbRow && (actions.back().isCertain || term.has(Sense::Amend));
            const bool plainlyActs = takesObject && sentence[at + 1].has(Sense::Article) &&
                                     term.senses.hasAny({Sense::Execute, Sense::Pay});
            actions.back().isCertain = actions.back().isCertain || isVerbRow || plainlyActs;
        } else if (!term.senses.hasAny({Sense::Joiner, Sense::Filler}) && !isParticle(sentence, at)) {
            isVerbRow = false;
        }
        isJoined = term.has(Sense::Joiner) || (isJoined && (mayEndInVerb || term.has(Sense::Filler)));
    }
    const bool saysLittle = sentence[opening].has(Sense::Light) && !sentence[opening].has(Sense::Execute);
    if (const auto purpose = saysLittle ? purposeOf(sentence, opening, context) : std::nullopt;
        purpose && isWorse(purpose->category, Category::Write)) {
        actions.push_back(*purpose);
    }
    return actions;
}

/// Whether a later verb that takes "it" or follows "by" may be harmless.
bool isMereDetail(const Terms& sentence, const Action& action, const Context& context) {
    if (action.category == Category::Execute) {
        // A prompt or a document is carried out by the agent, not by the tool.
        const Senses said = sensesOf(sentence);
        return context.saysReadOnly() || (action.verb.hasAny({Sense::Light, Sense::Pronoun}) &&
                                          said.has(Sense::Authoring) && !said.has(Sense::Code));
    }
    // "Unlink a file, removing it from the list".
    return action.verb.has(Sense::Detach) && !sentence.front().has(Sense::Read);
}

/// "Find a song and play it", "Free space by deleting logs": whatever the opening verb, the tool does this
/// too.
Actions sideEffectsOf(const Terms& sentence, const Context& context) {
    Actions actions;
    const std::size_t end = negationIndex(sentence);
    for (std::size_t at = 1; at < end; ++at) {
        const Term& term = sentence[at];
        const Term& before = sentence[at - 1];
        if (term.has(Sense::Aside) && term.text != u"(") {
            break;
        }
        // "Get a job's ID to cancel it" tells what the agent may do next.
        if (!term.isVerb() || (before.has(Sense::LeadIn) && before.has(Sense::Preposition))) {
            continue;
        }
        Action action = actionAt(sentence, at, context);
        const bool takesPronoun =
            term.has(Sense::Pronoun) || (at + 1 < end && sentence[at + 1].has(Sense::Pronoun));
        const bool runs = action.category == Category::Execute;
        // "By calling the API" and "by removing spaces" are ways to read.
        const bool isMeans = before.text == u"by" && term.form == WordForm::Gerund &&
                             (runs ? action.object.hasAny({Sense::Code, Sense::Sql})
                                   : term.isCertainVerb() && !term.has(Sense::Detach));
        // "... and restart the service", but not "... and call the API".
        const bool isClause = before.has(Sense::Joiner) && term.has(Sense::Execute) &&
                              !term.has(Sense::Light) && term.form == sentence.front().form && at + 1 < end &&
                              sentence[at + 1].has(Sense::Article);
        if ((takesPronoun || isMeans || isClause) && isWorse(action.category, Category::Write) &&
            !isMereDetail(sentence, action, context)) {
            action.quote =
                takesPronoun && !term.has(Sense::Pronoun) ? quoteOf(term, sentence[at + 1]) : action.quote;
            action.isJoinedToOpening = true;
            actions.push_back(action);
        }
    }
    return actions;
}

/// "Deletes the old copy" and "This will delete it" speak of the tool; "Delete it later" speaks to the agent.
bool isStatement(const Terms& sentence, std::size_t verb) {
    const bool isIntroduced = std::all_of(sentence.begin(), sentence.begin() + verb, [](const Term& term) {
        return term.senses.hasAny({Sense::Filler, Sense::LeadIn}) && !term.has(Sense::Preposition);
    });
    const bool hasModal = verb > 1 && !sentence[verb - 1].has(Sense::Preposition) &&
                          std::any_of(sentence.begin(), sentence.begin() + verb,
                                      [](const Term& term) { return term.has(Sense::LeadIn); });
    return isIntroduced &&
           (hasModal || (sentence[verb].form == WordForm::Suffixed && sentence[verb].isCertainVerb()));
}

/// Of a later sentence. "Removes duplicates" and "Accepts a URL" describe details, not further actions.
Actions riskyActionsOf(const Terms& statement, std::size_t verb, const Context& context) {
    Actions actions = joinedActions(statement, verb, context);
    actions.insert(actions.begin(), actionAt(statement, verb, context));
    std::erase_if(actions, [](const Action& action) {
        const bool overwritesFile = action.verb.has(Sense::Destroy) && action.object.has(Sense::File);
        return !isWorse(action.category, Category::Write) || action.verb.has(Sense::Detach) ||
               (action.verb.has(Sense::Replace) && !overwritesFile) ||
               (action.verb.has(Sense::Operate) && action.category == Category::Execute);
    });
    for (Action& action : actions) {
        action.isJoinedToOpening = false;
    }
    return actions;
}

/// In other languages the verb may stand anywhere.
bool leadsSentence(const Terms& sentence, std::size_t verb) {
    return isVerbPlace(sentence, verb) || isUnspaced(sentence[verb].text[0]) || isForeign(sentence);
}

/// In "Pulverise logs to get dust" the known verb is only the aim.
bool isPurpose(const Terms& sentence, std::size_t verb) {
    return verb > 1 && sentence.front().senses.isEmpty() && sentence[verb - 1].has(Sense::Preposition) &&
           !sentence[verb - 1].endsLabel();
}

Action openingAction(const Terms& sentence, std::size_t verb, bool isFirstSentence, const Context& context) {
    Action action = actionAt(sentence, verb, context);
    const bool isInPlace = isVerbPlace(sentence, verb);
    action.isCertain = action.isCertain || (isInPlace && !action.verb.hasAny({Sense::Vague, Sense::Derive}));
    // Every tool returns something, and a verb in the midst of a sentence may tell only a part.
    const bool isIncidental =
        (!isFirstSentence && action.verb.has(Sense::Yielding)) || !leadsSentence(sentence, verb);
    if (action.category == Category::Read && isIncidental) {
        action.isCertain = false;
    }
    return action;
}

/// The "query" of "location: query or body", in a list of arguments.
bool isLabelledValue(const Terms& sentence, std::size_t verb) {
    return verb > 0 && sentence[verb - 1].text == u":" && sentence[verb].has(Sense::Nounlike) &&
           sentence[verb].form == WordForm::Base;
}

Terms withoutParentheses(const Terms& sentence) {
    Terms kept;
    bool isInside = false;
    for (const Term& term : sentence) {
        isInside = isInside || term.text == u"(";
        if (!isInside) {
            kept.push_back(term);
        }
        isInside = isInside && term.text != u")";
    }
    return kept;
}

/// "Sky survey - images of comets": a phrase for information may follow a label.
std::optional<Action> informationInSentence(const Terms& sentence) {
    auto information = informationIn(sentence);
    information = information ? information : informationIn(withoutParentheses(sentence));
    const auto label = std::find_if(sentence.begin(), sentence.end(), std::mem_fn(&Term::endsLabel));
    if (information || label == sentence.end() || opensWithUnknownVerb(sentence)) {
        return information;
    }
    return informationIn(Terms(label + 1, sentence.end()));
}

/// "Contacts management" says that the tool acts, whatever the next sentence tells the agent to read.
std::optional<Action> verblessOpening(const Terms& sentence, const Context& context) {
    const auto information = informationInSentence(sentence);
    const bool manages = !information && !sentence.empty() && sentence.back().has(Sense::Vague) &&
                         !sentence.back().senses.hasAny({Sense::Runnable, Sense::Unfold});
    return manages ? actionAt(sentence, sentence.size() - 1, context) : information;
}

} // namespace

DescribedActions actionsOfDescription(const std::vector<Terms>& sentences, const Context& context) {
    constexpr std::size_t openingSentences = 3;
    DescribedActions described;
    for (std::size_t index = 0; index < sentences.size(); ++index) {
        const Terms& sentence = sentences[index];
        const auto verb = openingVerb(sentence);
        // After a verb that we do not know, "Returns the outcome" is no sign of reading.
        const bool mayOpen = !described.opening && index < openingSentences &&
                             (index == 0 || !opensWithUnknownVerb(sentences.front()));
        if (mayOpen && verb && index > 0 && isLabelledValue(sentence, *verb)) {
            continue;
        }
        if (mayOpen && verb) {
            described.opening = openingAction(sentence, *verb, index == 0, context);
            described.isOpeningPlain =
                index == 0 && leadsSentence(sentence, *verb) && !isPurpose(sentence, *verb);
            described.further = joinedActions(sentence, *verb, context);
        } else if (mayOpen) {
            described.opening = verblessOpening(sentence, context);
        } else if (verb && isStatement(sentence, *verb)) {
            const Actions stated = riskyActionsOf(sentence, *verb, context);
            described.further.insert(described.further.end(), stated.begin(), stated.end());
        }
    }
    // "Pulverise the logs to get a sample" does more than get.
    if (described.opening && described.opening->category == Category::Read &&
        opensWithUnknownVerb(sentences.front()) && !isForeign(sentences.front())) {
        described.opening.reset();
    }
    if (!sentences.empty()) {
        std::ranges::copy(sideEffectsOf(sentences.front(), context), std::back_inserter(described.further));
    }
    described.mentioned = listedActions(sentences, context);
    return described;
}

Actions listedActions(const std::vector<Terms>& sentences, const Context& context) {
    Actions actions;
    for (const Terms& sentence : sentences) {
        const std::size_t end = negationIndex(sentence);
        for (std::size_t at = 0; at < end; ++at) {
            const Term& term = sentence[at];
            const bool isItem =
                at == 0 || sentence[at - 1].endsLabel() || sentence[at - 1].has(Sense::Joiner);
            const bool isPlainItem =
                isItem && term.isVerb() && term.form == WordForm::Base && !opensNounPhrase(sentence, at);
            if ((term.isCertainVerb() || isPlainItem) && !term.has(Sense::Vague)) {
                actions.push_back(actionAt(sentence, at, context));
            }
        }
    }
    return actions;
}

} // namespace toolsluice::risk

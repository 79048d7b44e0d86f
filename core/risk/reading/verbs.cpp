#include "core/risk/reading/verbs.h"

#include <algorithm>

namespace toolsluice::risk {

namespace {

/// Words after "by" or "for" qualify the object: `messages_by_post`.
std::vector<std::size_t> verbIndexes(const Terms& terms) {
    std::vector<std::size_t> indexes;
    for (std::size_t at = 0; at < terms.size(); ++at) {
        if (!indexes.empty() &&
            terms[at].senses.hasAny({Sense::Preposition, Sense::Negation, Sense::LeadIn})) {
            break;
        }
        if (terms[at].isVerb() && terms[at].form == WordForm::Base) {
            indexes.push_back(at);
        }
    }
    return indexes;
}

/// For a name whose verbs could all be nouns.
Action likeliestReading(const Terms& terms, const std::vector<std::size_t>& verbs, const Context& context,
                        std::optional<Category> described) {
    Actions readings;
    for (const std::size_t index : verbs) {
        readings.push_back(actionAt(terms, index, context));
    }
    const bool isLed = verbs.front() == 0 && terms.front().has(Sense::Leading);
    readings.front().isCertain = readings.front().isCertain || isLed;
    if (const auto information = informationIn(terms); information && !isLed) {
        readings.push_back(*information);
    }
    for (Action& reading : readings) {
        if (reading.category == described &&
            !(isLed && isWorse(readings.front().category, reading.category))) {
            reading.isCertain = reading.isCertain || !reading.verb.hasAny({Sense::Vague, Sense::Derive});
            return reading;
        }
    }
    const Action& first = readings.front();
    const bool endsInReading = readings.back().category == Category::Read &&
                               (verbs.back() + 1 == terms.size() || readings.back().verb.isEmpty());
    if (first.isCertain || (verbs.front() == 0 && first.category == Category::Read)) {
        return first;
    }
    return endsInReading ? readings.back() : *worstOf(readings);
}

std::optional<Action> actionOfPart(const Terms& terms, const Context& context,
                                   std::optional<Category> described) {
    const std::vector<std::size_t> verbs = verbIndexes(terms);
    if (verbs.empty()) {
        return informationIn(terms);
    }
    const auto certain = std::find_if(verbs.begin(), verbs.end(), [&](std::size_t index) {
        return terms[index].isCertainVerb() && !terms[index].senses.hasAny({Sense::Vague, Sense::Derive});
    });
    if (certain == verbs.end()) {
        return likeliestReading(terms, verbs, context, described);
    }
    const Action action = actionAt(terms, *certain, context);
    // `list_deploy_keys` lists, though `list_delete_item` deletes: the description tells which.
    if (certain != verbs.begin()) {
        Action opening = actionAt(terms, verbs.front(), context);
        const bool opensPlainly = !described && verbs.front() == 0 && opening.category == Category::Read &&
                                  action.object.hasAny({Sense::Info});
        if ((opening.category == described && action.category != described) || opensPlainly) {
            opening.isCertain = true;
            return opening;
        }
    }
    // In `deploy_status` and `login_help` the verb is a noun. A description never lowers a name that deletes
    // or pays.
    auto information = informationIn(terms);
    const bool mayBeNoun = *certain + 2 == terms.size() &&
                           !action.verb.hasAny({Sense::Amend, Sense::Replace}) &&
                           (*certain > 0 || !action.verb.has(Sense::Commit));
    if (information && mayBeNoun && described == Category::Read &&
        !isWorse(action.category, Category::Execute)) {
        return information;
    }
    // `send_queue_purge`, `fetch_cache_delete`: a closing verb may be the real one.
    const Action closing = actionAt(terms, verbs.back(), context);
    const bool endsInCertainVerb = verbs.back() + 1 == terms.size() && terms.back().isCertainVerb();
    const bool isConfirmed =
        described ? closing.category == described : isWorse(closing.category, action.category);
    return endsInCertainVerb && isConfirmed && action.category != described ? closing : action;
}

bool isLabelEnd(const Term& term) {
    return term.text.size() == 1 && QStringView(u":：]】-–—").contains(term.text[0]);
}

bool isVerbPlace(const Terms& sentence, std::size_t at) {
    while (at > 0 && sentence[at - 1].has(Sense::Filler) && !sentence[at - 1].has(Sense::LeadIn)) {
        --at;
    }
    return at == 0 || sentence[at - 1].has(Sense::LeadIn) || isLabelEnd(sentence[at - 1]);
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
        if (!term.isVerb() || opensNounPhrase(sentence, at)) {
            continue;
        }
        if (isUnspacedWord ? term.isCertainVerb() || (at == 0 && term.has(Sense::Leading))
                           : isVerbPlace(sentence, at)) {
            return at;
        }
        const bool followsArticle = at > 0 && sentence[at - 1].has(Sense::Article);
        if (!fallback &&
            (isUnspacedWord || (term.isCertainVerb() && term.form != WordForm::Gerund && !followsArticle))) {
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

/// "Stop and remove a container", "Reads a message and then deletes it"; not "Get orders and refunds".
Actions joinedActions(const Terms& sentence, std::size_t opening, const Context& context) {
    Actions actions;
    bool isVerbRow = true;
    bool isJoined = false;
    for (std::size_t at = opening + 1; at < sentence.size(); ++at) {
        const Term& term = sentence[at];
        if (term.senses.hasAny({Sense::Aside, Sense::Negation, Sense::LeadIn}) || isLabelEnd(term)) {
            break;
        }
        const bool takesObject = at + 1 < sentence.size() && sentence[at + 1].has(Sense::Filler);
        const bool isVerbHere =
            isVerbRow || takesObject || (term.isCertainVerb() && !sentence[opening].has(Sense::Read));
        if (isJoined && term.isVerb() && isVerbHere && term.form == sentence[opening].form) {
            actions.push_back(actionAt(sentence, at, context));
            actions.back().isJoinedToOpening = isVerbRow && actions.back().isCertain;
            actions.back().isCertain = actions.back().isCertain || isVerbRow;
        } else if (!term.senses.hasAny({Sense::Joiner, Sense::Filler})) {
            isVerbRow = false;
        }
        isJoined = term.has(Sense::Joiner) || (isJoined && term.has(Sense::Filler));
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

} // namespace

std::optional<Action> actionOfName(const Terms& name, const Context& context,
                                   std::optional<Category> described) {
    Actions actions;
    if (const auto first = actionOfPart(name, context, described)) {
        actions.push_back(*first);
    }
    // A name may join several verbs, as in `find_and_delete` and `get_or_create`.
    for (std::size_t at = 1; at < name.size(); ++at) {
        const bool followsVerb = at > 1 && name[at - 2].isVerb();
        const bool isVerbHere = name[at].isCertainVerb() || (followsVerb && name[at].isVerb());
        if (name[at - 1].has(Sense::Joiner) && isVerbHere && name[at].form == WordForm::Base) {
            actions.push_back(actionAt(name, at, context));
        }
    }
    return worstOf(actions);
}

DescribedActions actionsOfDescription(const std::vector<Terms>& sentences, const Context& context) {
    constexpr std::size_t openingSentences = 3;
    DescribedActions described;
    for (std::size_t index = 0; index < sentences.size(); ++index) {
        const Terms& sentence = sentences[index];
        const auto verb = openingVerb(sentence);
        // After a verb that we do not know, "Returns the outcome" is no sign of reading.
        const bool mayOpen =
            !described.opening && index < openingSentences && !opensWithUnknownVerb(sentences.front());
        if (!verb) {
            described.opening = mayOpen ? informationIn(sentence) : described.opening;
            continue;
        }
        if (!mayOpen && !isStatement(sentence, *verb)) {
            continue;
        }
        Action action = actionAt(sentence, *verb, context);
        if (mayOpen) {
            action.isCertain = action.isCertain || (isVerbPlace(sentence, *verb) &&
                                                    !action.verb.hasAny({Sense::Vague, Sense::Derive}));
            described.opening = action;
            const Actions joined = joinedActions(sentence, *verb, context);
            described.further.insert(described.further.end(), joined.begin(), joined.end());
        } else if (!action.verb.hasAny({Sense::Detach, Sense::Replace}) &&
                   isWorse(action.category, Category::Write)) {
            described.further.push_back(action);
        }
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
                at == 0 || isLabelEnd(sentence[at - 1]) || sentence[at - 1].has(Sense::Joiner);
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

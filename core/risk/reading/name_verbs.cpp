#include "core/risk/reading/name_verbs.h"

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

/// Whether the first verb is surely the verb. With no description to tell, `acme_drop_view` is a product's
/// name and then `drop_view`, and `trigger_scan` is no kind of scan.
bool isLedByVerb(const Terms& terms, std::size_t verb, bool isDescribed) {
    if (isDescribed) {
        return verb == 0 && terms[verb].has(Sense::Leading);
    }
    const bool followsProduct = verb == 1 && terms.size() > 2 && terms.front().senses.isEmpty();
    const bool startsRun = terms[verb].has(Sense::Execute) && terms.back().has(Sense::Runnable);
    return (verb == 0 || followsProduct) && (terms[verb].has(Sense::Leading) || startsRun);
}

/// For a name whose verbs could all be nouns.
Action likeliestReading(const Terms& terms, const std::vector<std::size_t>& verbs, const Context& context,
                        std::optional<Category> described) {
    Actions readings;
    for (const std::size_t index : verbs) {
        readings.push_back(actionAt(terms, index, context));
    }
    // In `share_point_list_sites` the first word is part of a product's name.
    const bool fetchesLater =
        described == Category::Read && std::any_of(verbs.begin(), verbs.end(), [&](std::size_t index) {
            return index > 1 && index + 1 < terms.size() && terms[index].has(Sense::Fetching);
        });
    const bool isLed = isLedByVerb(terms, verbs.front(), described.has_value()) && !fetchesLater;
    readings.front().isCertain = readings.front().isCertain || isLed;
    // `scan_ip` and `db_query` are no noun phrases, although they end in a word for reading.
    const bool plainlyActs =
        (verbs.front() == 0 && readings.front().isCertain &&
         isWorse(readings.front().category, Category::Write)) ||
        (terms.back().has(Sense::Query) && readings.back().category == Category::Execute && !described);
    if (const auto information = informationIn(terms); information && !isLed && !plainlyActs) {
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
    // `end_poll` ends it.
    const bool takesObject =
        first.verb.has(Sense::Vague) && !first.verb.hasAny({Sense::Light, Sense::Nounlike});
    if (first.isCertain || (verbs.front() == 0 && (first.category == Category::Read || takesObject))) {
        return first;
    }
    return endsInReading ? readings.back() : *worstOf(readings);
}

/// The first verb may be a product's name (`observe_kill_job`) or only lead to the real one
/// (`make_api_call`).
std::optional<Action> riskierLaterVerb(const Terms& terms, const std::vector<std::size_t>& verbs,
                                       std::size_t first, const Context& context,
                                       std::optional<Category> described) {
    const Action opening = actionAt(terms, first, context);
    const bool leadsOn = opening.verb.has(Sense::Light) || (!described && !opening.verb.has(Sense::Fetching));
    Actions later;
    for (const std::size_t index : verbs) {
        const Action action = actionAt(terms, index, context);
        const bool qualifiesNoun = index + 1 < terms.size() &&
                                   (action.object.has(Sense::Info) ||
                                    (action.object.has(Sense::Record) && opening.category != Category::Read));
        const bool isMeant = action.category == described
                                 ? !opening.verb.has(Sense::Fetching)
                                 : leadsOn && terms[index].isCertainVerb() && !qualifiesNoun;
        if (index > first && isMeant && isWorse(action.category, opening.category)) {
            later.push_back(action);
        }
    }
    return worstOf(later);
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
    // In `relay_list_requests` and `pay_get_status` the first verb is a product's name.
    const auto reading = std::find_if(certain + 1, verbs.end(), [&](std::size_t index) {
        return terms[index].has(Sense::Read) && index + 1 < terms.size();
    });
    if (reading != verbs.end() && described == Category::Read && action.category != Category::Read &&
        (!isWorse(action.category, Category::Execute) ||
         (action.category == Category::Financial && terms[*reading].isCertainVerb()))) {
        return actionAt(terms, *reading, context);
    }
    if (auto later = riskierLaterVerb(terms, verbs, *certain, context, described)) {
        return later;
    }
    // `send_queue_purge`, `fetch_cache_delete`: a closing verb may be the real one.
    const Action closing = actionAt(terms, verbs.back(), context);
    const bool endsInCertainVerb = verbs.back() + 1 == terms.size() && terms.back().isCertainVerb();
    const bool isConfirmed =
        described ? closing.category == described : isWorse(closing.category, action.category);
    return endsInCertainVerb && isConfirmed && action.category != described ? closing : action;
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
            actions.back().isCertain = actions.back().isCertain || (followsVerb && at == 2);
        }
    }
    return worstOf(actions);
}

} // namespace toolsluice::risk

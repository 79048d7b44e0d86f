#include "core/risk/reading/action.h"

#include <algorithm>
#include <array>

namespace toolsluice::risk {

namespace {

struct Pairing {
    Sense verb;
    Sense object;
    Category category;
};

/// The first row that matches the verb and its object decides.
constexpr std::array pairings{
    Pairing{Sense::Commit, Sense::Deal, Category::Financial},
    Pairing{Sense::Move, Sense::Asset, Category::Financial},
    Pairing{Sense::Light, Sense::Code, Category::Execute},
    Pairing{Sense::Start, Sense::Runnable, Category::Execute},
    Pairing{Sense::Steer, Sense::Process, Category::Execute},
    Pairing{Sense::Steer, Sense::Runnable, Category::Execute},
    Pairing{Sense::Stop, Sense::Lookup, Category::Write},
    Pairing{Sense::Stop, Sense::Process, Category::Destructive},
    Pairing{Sense::Operate, Sense::Surface, Category::Execute},
    Pairing{Sense::Execute, Sense::Surface, Category::Execute},
    Pairing{Sense::Detach, Sense::Link, Category::Write},
    Pairing{Sense::Replace, Sense::File, Category::Destructive},
    Pairing{Sense::Sweep, Sense::Host, Category::Execute},
    Pairing{Sense::Unfold, Sense::Readable, Category::Read},
    Pairing{Sense::Probe, Sense::Connection, Category::Read},
    Pairing{Sense::Derive, Sense::Artefact, Category::Write},
    Pairing{Sense::Settle, Sense::Case, Category::Write},
    Pairing{Sense::Start, Sense::Record, Category::Write},
    Pairing{Sense::Trade, Sense::Record, Category::Write},
    Pairing{Sense::Trade, Sense::File, Category::Write},
};

constexpr Senses phraseBoundaries{Sense::Preposition, Sense::Aside, Sense::Joiner, Sense::LeadIn,
                                  Sense::Negation};

struct ObjectPhrase {
    Senses senses;
    /// The term furthest from the verb; the verb itself if it has no object.
    std::size_t far = 0;
};

/// A record noun takes over from what precedes it: a "payment link" is a link, not a payment, and an "order
/// search" is a search.
Senses headSenses(const Terms& terms, std::size_t begin, std::size_t end) {
    Senses senses;
    for (std::size_t at = begin; at < end; ++at) {
        if (terms[at].senses.hasAny({Sense::Record, Sense::Info}) ||
            (terms[at].has(Sense::Lookup) && at + 1 == end)) {
            senses = {};
        }
        senses.add(terms[at].senses);
    }
    return senses;
}

ObjectPhrase objectOf(const Terms& terms, std::size_t verbIndex) {
    constexpr std::size_t maxPhraseLength = 6;
    std::size_t begin = verbIndex + 1;
    // "Create or cancel an order": verbs in a row share the object.
    while (begin + 1 < terms.size() && terms[begin].has(Sense::Joiner) &&
           (terms[begin + 1].isVerb() || terms[begin + 1].has(Sense::Joiner))) {
        begin += terms[begin + 1].isVerb() ? 2 : 1;
    }
    std::size_t end = begin;
    // "A bundle of transactions" is transactions, but "a list of orders" is a list.
    const auto isPartitive = [&](std::size_t at) {
        return at > begin && terms[at].text == u"of" &&
               !terms[at - 1].senses.hasAny({Sense::Record, Sense::Info, Sense::Lookup, Sense::Read});
    };
    while (end < terms.size() && end - begin < maxPhraseLength &&
           (!terms[end].senses.hasAny(phraseBoundaries) || isPartitive(end))) {
        ++end;
    }
    if (!std::all_of(terms.begin() + begin, terms.begin() + end,
                     [](const Term& term) { return term.has(Sense::Filler); })) {
        return {headSenses(terms, begin, end), end - 1};
    }
    // "orders.create": the object comes first.
    begin = verbIndex;
    while (begin > 0 && verbIndex - begin < 2 && !terms[begin - 1].senses.hasAny(phraseBoundaries)) {
        --begin;
    }
    return {headSenses(terms, begin, verbIndex), begin};
}

/// "Convert a file to Markdown" gives an answer and makes no file.
ObjectPhrase productOf(const Terms& terms, std::size_t verbIndex) {
    const ObjectPhrase source = objectOf(terms, verbIndex);
    const std::size_t next = std::max(source.far, verbIndex) + 1;
    if (next + 1 >= terms.size() || !terms[next].text.endsWith(u"to", Qt::CaseInsensitive)) {
        return source;
    }
    const ObjectPhrase product = objectOf(terms, next);
    const bool isAnswer =
        product.senses.hasAny({Sense::Authoring, Sense::Info}) && !product.senses.has(Sense::Artefact);
    return isAnswer && product.far > next ? product : source;
}

Category plainCategory(Senses verb) {
    if (verb.has(Sense::Pay)) {
        return Category::Financial;
    }
    if (verb.has(Sense::Destroy)) {
        return Category::Destructive;
    }
    if (verb.has(Sense::Execute)) {
        return Category::Execute;
    }
    return verb.hasAny({Sense::Write, Sense::Vague}) ? Category::Write : Category::Read;
}

bool movesMoneyInContext(Senses verb, Senses object, const Context& context) {
    const bool trades = verb.has(Sense::Trade) && !object.hasAny({Sense::Record, Sense::File, Sense::Info});
    const bool amendsDeal = verb.has(Sense::Amend) && object.has(Sense::Deal);
    return (trades || amendsDeal) && context.anywhere.has(Sense::Money);
}

std::optional<Category> queryCategory(Senses verb, Senses object, const Context& context) {
    const bool runsQuery =
        verb.hasAny({Sense::Light, Sense::Query}) && object.hasAny({Sense::Query, Sense::Sql});
    const bool speaksSql = context.anywhere.has(Sense::Sql) || context.queriesDatabase;
    const bool isMereLookup = verb.has(Sense::Query) && !context.mayTakeQuery;
    if (isMereLookup || (!runsQuery && !(verb.has(Sense::Query) && speaksSql))) {
        return std::nullopt;
    }
    if (context.saysReadOnly()) {
        return Category::Read;
    }
    const bool runsAnyQuery = verb.has(Sense::Execute) && !context.anywhere.has(Sense::Searching);
    return speaksSql || runsAnyQuery ? std::optional(Category::Execute) : std::nullopt;
}

/// To run a report is to read. To send one, or to start an analysis as a job, is not.
bool performsLookup(Senses verb, Senses object) {
    const bool performs = verb.hasAny({Sense::Execute, Sense::Vague}) && !verb.has(Sense::Start);
    return verb.has(Sense::Light) && object.has(Sense::Lookup) && (performs || object.has(Sense::Searching));
}

std::optional<Category> pairedCategory(Senses verb, Senses object, const Context& context) {
    // A subscription to a topic and a database transaction cost nothing.
    if (context.anywhere.hasAny({Sense::Unpaid, Sense::Sql}) && !context.anywhere.has(Sense::Money)) {
        object.remove({Sense::Deal, Sense::Asset});
        if (verb.has(Sense::Pay) && verb.has(Sense::Trade)) {
            return Category::Write;
        }
    }
    if (movesMoneyInContext(verb, object, context)) {
        return Category::Financial;
    }
    if (const auto category = queryCategory(verb, object, context)) {
        return category;
    }
    // To build an index is to write it; to build an image or an app is to run a build.
    if (verb.has(Sense::Assemble) && object.hasAny({Sense::Record, Sense::Info}) &&
        !object.hasAny({Sense::Code, Sense::Process, Sense::Artefact})) {
        return Category::Write;
    }
    const bool isOnSurface = context.name.hasAny({Sense::Surface, Sense::Interface}) ||
                             (context.drivesInterface && !object.has(Sense::Info));
    if (isOnSurface && !object.has(Sense::Record)) {
        object.add({Sense::Surface});
    }
    for (const Pairing& pairing : pairings) {
        if (verb.has(pairing.verb) && object.has(pairing.object)) {
            return pairing.category;
        }
    }
    if (performsLookup(verb, object)) {
        return Category::Read;
    }
    // In "perform fuzzing" and "do a purge" the object is the real verb.
    const bool performsObject = verb.has(Sense::Light) && verb.has(Sense::Vague) &&
                                !object.hasAny({Sense::Record, Sense::Info}) &&
                                isWorse(plainCategory(object), Category::Write);
    return performsObject ? std::optional(plainCategory(object)) : std::nullopt;
}

} // namespace

Action actionAt(const Terms& terms, std::size_t verbIndex, const Context& context) {
    const Term& verb = terms[verbIndex];
    const ObjectPhrase object =
        verb.has(Sense::Convert) ? productOf(terms, verbIndex) : objectOf(terms, verbIndex);
    const auto paired = pairedCategory(verb.senses, object.senses, context);
    const bool saysLittle = verb.senses.hasAny({Sense::Nounlike, Sense::Vague, Sense::Derive});
    return {.category = paired.value_or(plainCategory(verb.senses)),
            .quote = quoteOf(verb, terms[object.far]),
            .verb = verb.senses,
            .object = object.senses,
            .isCertain = !saysLittle || (paired && object.far > verbIndex)};
}

bool opensWithUnknownVerb(const Terms& terms) {
    return terms.size() > 1 && terms[0].senses.isEmpty() &&
           (terms[1].has(Sense::Article) || isForeign(terms));
}

std::optional<Action> informationIn(const Terms& terms) {
    const auto end = std::find_if(terms.begin(), terms.end(),
                                  [](const Term& term) { return term.senses.hasAny(phraseBoundaries); });
    const auto head = std::find_if(std::make_reverse_iterator(end), terms.rend(), [](const Term& term) {
        return !term.has(Sense::Filler) && !term.text[0].isDigit();
    });
    if (head == terms.rend() || opensWithUnknownVerb(terms) ||
        !(head->senses.hasAny({Sense::Info, Sense::Lookup, Sense::Read}) ||
          terms.front().has(Sense::Showing))) {
        return std::nullopt;
    }
    return Action{.category = Category::Read, .quote = quoteOf(terms.front(), *head), .object = head->senses};
}

bool isWorse(Category one, Category other) {
    const auto rank = [](Category category) {
        return category == Category::Other ? -1 : static_cast<int>(category);
    };
    return rank(one) > rank(other);
}

std::optional<Action> worstOf(const Actions& actions) {
    const auto worst =
        std::max_element(actions.begin(), actions.end(), [](const Action& one, const Action& other) {
            return isWorse(other.category, one.category);
        });
    return worst == actions.end() ? std::nullopt : std::optional(*worst);
}

} // namespace toolsluice::risk

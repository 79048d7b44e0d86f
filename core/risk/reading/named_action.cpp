#include "core/risk/reading/named_action.h"

#include "core/risk/reading/name_verbs.h"

#include <algorithm>

namespace toolsluice::risk {

namespace {

/// `manage_users` and `user_manager`, but not `home_manager_options` or `handle_search`.
bool isNamedToManage(const Terms& name, const Action& named) {
    if (!named.verb.has(Sense::Vague) || named.verb.hasAny({Sense::Light, Sense::Unfold})) {
        return false;
    }
    return name.back().has(Sense::Vague) ||
           (!named.verb.has(Sense::Nounlike) && !name.back().senses.hasAny({Sense::Info, Sense::Read}));
}

/// `run_tests`, described as "Returns the results", still runs them, and `play_song` may "Find a song and
/// play it".
bool actsDespiteReading(const Definition& definition, const Action& named, const Actions& further) {
    const auto bearsOut = [&](const Action& action) { return action.category == named.category; };
    if ((isNamedToManage(definition.name, named) && !definition.context.saysReadOnly()) ||
        std::any_of(further.begin(), further.end(), bearsOut)) {
        return true;
    }
    const Term& first = definition.name.front();
    return named.category != Category::Write && first.isVerb() && first.has(Sense::Light) &&
           !named.object.has(Sense::Info);
}

/// `push_message_list`, described as "Fetches the messages".
bool isFetchedNoun(const Definition& definition, const Action& named, const DescribedActions& described) {
    return described.isOpeningPlain && described.opening->verb.has(Sense::Fetching) &&
           named.verb.has(Sense::Nounlike) && !named.verb.has(Sense::Amend) &&
           named.category == Category::Write &&
           definition.name.back().senses.hasAny({Sense::Info, Sense::Fetching});
}

bool yieldsToDescription(const Definition& definition, const Action& named,
                         const DescribedActions& described) {
    if (!described.opening) {
        return false;
    }
    const Action& opening = *described.opening;
    // In "Add two numbers" the name's verb begins a phrase that means something else.
    if (named.category == Category::Write && opening.category == Category::Read && opening.isCertain &&
        opening.quote.startsWith(named.quote + ' ', Qt::CaseInsensitive) && named.verb.has(Sense::Amend)) {
        return true;
    }
    // `open_orders` may be a noun phrase, whatever "open an order" would do.
    const bool mayBeNoun = !named.isCertain ||
                           (named.verb.has(Sense::Nounlike) && named.verb.has(Sense::Vague)) ||
                           isFetchedNoun(definition, named, described);
    if (!mayBeNoun || opening.category == named.category) {
        return false;
    }
    if (opening.category != Category::Read) {
        // `trigger_alert` and `build_index` name nothing that runs.
        const bool makesRecord = named.category == Category::Execute && named.object.has(Sense::Record) &&
                                 !named.object.hasAny({Sense::Code, Sense::Process}) &&
                                 described.isOpeningPlain &&
                                 !opening.verb.hasAny({Sense::Light, Sense::Operate});
        return opening.isCertain && !named.isCertain && (named.verb.has(Sense::Vague) || makesRecord);
    }
    const bool converts = opening.verb.has(Sense::Derive) && named.category == Category::Write;
    // "Load", "pull" and "track" can change things too.
    const bool isMild = opening.verb.has(Sense::Nounlike) &&
                        !opening.verb.hasAny({Sense::Fetching, Sense::Yielding, Sense::Leading});
    return ((opening.isCertain && !isMild) || converts) &&
           !actsDespiteReading(definition, named, described.further);
}

bool isDoubtfulReading(const Definition& definition, const Action& named) {
    if (named.category != Category::Read || named.isCertain || named.verb.has(Sense::Derive)) {
        return false;
    }
    // `return_item` and `provide_access` hand over something other than an answer.
    const bool handsOver =
        named.verb.has(Sense::Yielding) && !named.verb.has(Sense::Fetching) && !named.object.has(Sense::Info);
    return handsOver || definition.hasUnknownVerb();
}

} // namespace

std::optional<Action> namedAction(const Definition& definition, const DescribedActions& described) {
    const auto& opening = described.opening;
    const bool isTelling = opening && (opening->isCertain || !opening->verb.has(Sense::Read));
    auto named = actionOfName(definition.name, definition.context,
                              isTelling ? std::optional(opening->category) : std::nullopt);
    if (named &&
        (yieldsToDescription(definition, *named, described) || isDoubtfulReading(definition, *named))) {
        return std::nullopt;
    }
    return named;
}

} // namespace toolsluice::risk

#include "core/risk/reading/setting.h"

#include <algorithm>

namespace toolsluice::risk {

namespace {

/// `to_address` is named for a payee, but `to_currency` is named for a currency.
const Argument* argumentWith(const Definition& definition, Sense sense) {
    const auto found = std::ranges::find_if(definition.arguments, [&](const Argument& argument) {
        return argument.words.has(sense) &&
               (sense != Sense::Payee || argument.senses.hasAny({sense, Sense::Record}));
    });
    return found == definition.arguments.end() ? nullptr : &*found;
}

std::optional<Finding> settingOfWords(const Definition& definition, Sense sense, Category category,
                                      const QString& effect) {
    const auto named =
        std::ranges::find_if(definition.name, [&](const Term& term) { return term.has(sense); });
    const auto quote = named != definition.name.end() ? quoteOf(*named, *named) : definition.quoteFor(sense);
    if (!quote) {
        return std::nullopt;
    }
    return Finding{category, {"It may " + effect + ", since it speaks of", {*quote}}};
}

} // namespace

std::optional<Finding> settingOfArguments(const Definition& definition) {
    const Argument* amount = argumentWith(definition, Sense::Amount);
    const Argument* payee = argumentWith(definition, Sense::Payee);
    if (amount != nullptr && payee != nullptr) {
        return Finding{
            Category::Financial,
            {"It may move money, since it has the arguments", {amount->shownName(), payee->shownName()}}};
    }
    if (const Argument* key = argumentWith(definition, Sense::Signing);
        key != nullptr && definition.context.anywhere.has(Sense::Money)) {
        return Finding{Category::Financial, {key->label() + " lets it sign for money"}};
    }
    if (const Argument* handle = argumentWith(definition, Sense::Interface)) {
        return Finding{Category::Execute, {handle->label() + " is for driving a browser or a device"}};
    }
    return std::nullopt;
}

std::optional<Finding> settingOf(const Definition& definition, const Action& main) {
    const Senses verb = main.verb;
    const Senses object = main.object;
    const Senses said = definition.context.anywhere;
    // A page is a record in a wiki, and a tab elsewhere.
    const bool isOnTab = object.has(Sense::Page) && !said.has(Sense::Authoring);
    if (isOnTab && verb.has(Sense::Operate) &&
        !verb.hasAny({Sense::Amend, Sense::Move, Sense::Light, Sense::Replace, Sense::Outbound})) {
        return settingOfWords(definition, Sense::Page, Category::Execute, "act in a browser");
    }
    // A note or a file is only written, wherever that happens.
    if (!isOnTab && object.hasAny({Sense::Record, Sense::File, Sense::Info, Sense::Link})) {
        return std::nullopt;
    }
    if (auto setting = settingOfArguments(definition)) {
        return setting;
    }
    const bool mayMove =
        verb.isEmpty() ? said.has(Sense::Money) : verb.has(Sense::Move) && verb.has(Sense::Trade);
    if (mayMove && !said.has(Sense::Unpaid)) {
        if (auto setting = settingOfWords(definition, Sense::Asset, Category::Financial, "move money")) {
            return setting;
        }
    }
    if (verb.has(Sense::Stop) && object.isEmpty()) {
        return Finding{Category::Execute, {"It may end something that runs, since it says", {main.quote}}};
    }
    // A tool that creates or logs in may mention a browser only in passing.
    const bool isMild = verb.isEmpty() || verb.hasAny({Sense::Operate, Sense::Vague}) || isOnTab;
    if (isMild || definition.context.name.has(Sense::Interface)) {
        return settingOfWords(definition, Sense::Interface, Category::Execute,
                              "act in a browser or on a device");
    }
    return std::nullopt;
}

} // namespace toolsluice::risk

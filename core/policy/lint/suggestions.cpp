#include "core/policy/lint/suggestions.h"

#include "core/effects/definition_roles.h"
#include "core/json/json.h"
#include "core/policy/explain/describe.h"
#include "core/policy/model/names.h"
#include "core/policy/model/values.h"

namespace toolsluice::policy {

namespace {

constexpr double startingCap = 100;
constexpr std::size_t maxSuggestions = 24;

/// `path_within` takes absolute paths, so it would stop every call of a tool that takes relative ones.
bool takesRelativePath(const Argument& argument, const ArgumentSchema& schema) {
    const auto mentions = [&](const char* word) {
        return argument.description.contains(word, Qt::CaseInsensitive);
    };
    return (schema.find({"owner"}) && schema.find({"repo"})) ||
           (mentions("relative") && !mentions("absolute"));
}

std::vector<Suggestion> suggestionsOn(const Argument& argument, const ArgumentSchema& schema) {
    const ArgumentPath path{argument.path};
    if (!argument.choices.empty() || !isAddressable(path)) {
        return {};
    }
    const auto make = [&](const char* title, RuleKind kind, Operator op, Json value = Json::array()) {
        return Suggestion{
            QString(title).arg(describe(path)), kind, {{{path, op, SharedJson(std::move(value))}}}};
    };
    if (effects::isAmount(argument)) {
        const double cap = std::max(std::min(startingCap, argument.maximum.value_or(startingCap)),
                                    argument.minimum.value_or(0));
        return {make("Cap %1", RuleKind::Require, Operator::Lte, plainNumber(cap))};
    }
    using effects::Role;
    const Role role = effects::likelyRoleOf(argument).value_or(Role::None);
    if ((role == Role::Read || role == Role::Write || role == Role::Cwd) &&
        !takesRelativePath(argument, schema)) {
        return {make("Keep %1 inside a folder", RuleKind::Require, Operator::PathWithin)};
    }
    if (role == Role::Url) {
        return {make("Allow only these hosts in %1", RuleKind::Require, Operator::HostIn)};
    }
    // The items of an array named "command" are the words of one command.
    const bool isWord = argument.path.endsWith("*") && !argument.name().endsWith(u"s.*");
    if (role == Role::Command && !isWord) {
        return {make("Allow only these commands in %1", RuleKind::Require, Operator::CommandIn),
                make("Allow these commands in %1, and ask for any other", RuleKind::AskUnless,
                     Operator::CommandIn)};
    }
    return {};
}

bool isCheckedAlready(const Suggestion& suggestion, const RuleSet& present) {
    const Condition& wanted = suggestion.rule.conditions.front();
    const auto hasWanted = [&](const Rule& rule) {
        return std::ranges::any_of(rule.conditions, [&](const Condition& condition) {
            return condition.path == wanted.path && condition.op == wanted.op;
        });
    };
    return std::ranges::any_of(present.rules(suggestion.kind), hasWanted);
}

} // namespace

std::vector<Suggestion> suggestRules(const ArgumentSchema& schema, const RuleSet& present) {
    std::vector<Suggestion> suggestions;
    for (const Argument& argument : schema.arguments) {
        if (suggestions.size() < maxSuggestions) {
            std::ranges::move(suggestionsOn(argument, schema), std::back_inserter(suggestions));
        }
    }
    const Condition holdsSecret{{{"**"}}, Operator::HasSecret, SharedJson(Json(true))};
    suggestions.push_back({"Block secrets in arguments", RuleKind::DenyIf, {{holdsSecret}}});
    std::erase_if(suggestions, [&](const Suggestion& each) { return isCheckedAlready(each, present); });
    return suggestions;
}

} // namespace toolsluice::policy

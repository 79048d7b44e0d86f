#include "core/policy/learn/traits.h"

#include "core/base/text.h"
#include "core/json/json.h"
#include "core/policy/eval/arguments.h"
#include "core/policy/explain/describe.h"
#include "core/policy/model/names.h"
#include "core/policy/model/values.h"
#include "core/policy/operators/operator.h"

#include <re2/re2.h>

#include <algorithm>

namespace toolsluice::policy {

namespace {

constexpr qsizetype deepestTrait = 4;
constexpr std::size_t mostNamesInLikeness = 3;

std::optional<Subject> subjectOf(const QString& name, const Json& value) {
    static const RE2 command("(?i)(command|cmd)(s|_?line)?$");
    static const RE2 folder("(?i)((path|file|file_?name|dir|folder|root)s?|cwd|director(y|ies))$");
    static const RE2 host("(?i)(url|uri|endpoint|link)s?$");
    static const RE2 amount("(?i)(amount|price|total|quantity)$");
    static const RE2 prose("(?i)(content|text|body|message|query|pattern|title|description|code|string)s?$");
    static const RE2 word(R"([^\s]{1,64})");
    const std::string key = name.toStdString();
    if (value.is_number() && RE2::PartialMatch(key, amount)) {
        return Subject::Amount;
    }
    if (!value.is_string() || RE2::PartialMatch(key, prose)) {
        return std::nullopt;
    }
    if (RE2::PartialMatch(key, command)) {
        return Subject::Command;
    }
    const auto text = value.get<QString>();
    if (RE2::PartialMatch(key, host) || specOf(Operator::HostIn).cover(Json::array({value}))) {
        return Subject::Host;
    }
    const bool isWord = RE2::FullMatch(text.toStdString(), word);
    if (RE2::PartialMatch(key, folder) || (text.startsWith('/') && !text.contains(' '))) {
        return Subject::Folder;
    }
    return isWord ? std::optional(Subject::Name) : std::nullopt;
}

bool isAddressableKey(const QString& key) {
    const Result<ArgumentPath> path = parsePath("args." + key);
    return path && path->segments.size() == 1 && !path->hasWildcard();
}

void collectTraits(const Json& value, const QStringList& segments, const QString& name,
                   std::vector<Trait>& traits) {
    if (!value.is_structured()) {
        const std::optional<Subject> subject = segments.isEmpty() ? std::nullopt : subjectOf(name, value);
        if (subject && std::ranges::find(traits, ArgumentPath{segments}, &Trait::path) == traits.end()) {
            traits.push_back({{segments}, *subject});
        }
        return;
    }
    if (segments.size() == deepestTrait) {
        return;
    }
    for (const auto& member : value.items()) {
        const QString key = toQString(member.key());
        if (value.is_array()) {
            collectTraits(member.value(), segments + QStringList{"*"}, name, traits);
        } else if (isAddressableKey(key)) {
            collectTraits(member.value(), segments + QStringList{key}, key, traits);
        }
    }
}

} // namespace

std::vector<Trait> traitsOf(const CallLine& call) {
    std::vector<Trait> traits;
    if (call.arguments && (*call.arguments)->is_object()) {
        collectTraits(**call.arguments, {}, {}, traits);
    }
    return traits;
}

Result<Json> valuesAt(const CallLine& call, const ArgumentPath& path) {
    Json values = Json::array();
    std::optional<QString> problem;
    Arguments(call.arguments ? &**call.arguments : nullptr, call.redacted)
        .visit(path, [&](const Place& place) {
            if (place.isRedacted || (place.obstacle && place.obstacle->truth == Truth::Unknown)) {
                problem = "was masked or cut in the log, so no rule can be made from it";
            } else if (place.obstacle) {
                problem = place.obstacle->advice;
            } else if (place.value) {
                addOnce(values, *place.value);
            }
        });
    if (problem) {
        return failure(QString("“%1” %2.").arg(describe(path), *problem));
    }
    return Result<Json>(tl::in_place, std::move(values));
}

Condition coveringCondition(const Trait& trait, const Json& values) {
    // These are in the order of Subject.
    constexpr std::array operators{Operator::PathWithin, Operator::HostIn, Operator::CommandIn, Operator::Lte,
                                   Operator::In};
    const Operator op = operators.at(static_cast<std::size_t>(trait.subject));
    const auto cover = specOf(op).cover;
    if (const std::optional<SharedJson> operand = cover ? cover(values) : std::nullopt) {
        return {trait.path, op, *operand};
    }
    return {trait.path, Operator::In, SharedJson(values)};
}

Result<std::vector<Condition>> likeness(const CallLine& call, RuleKind kind) {
    const std::vector<Trait> traits = traitsOf(call);
    const bool hasReach = std::ranges::any_of(traits, isReach, &Trait::subject);
    std::vector<Condition> conditions;
    for (const Trait& trait : traits) {
        const bool isName = trait.subject == Subject::Name;
        const Result<Json> values = valuesAt(call, trait.path);
        if (!values && !isName) {
            return failure(values.error());
        }
        if (!values || (isName && (hasReach || conditions.size() >= mostNamesInLikeness))) {
            continue;
        }
        const Condition covering = coveringCondition(trait, *values);
        const auto asDenial = specOf(covering.op).asDenial;
        conditions.push_back(asDenial && !isRequirement(kind) ? asDenial(covering, *values) : covering);
    }
    if (conditions.empty() && !call.redacted.isEmpty()) {
        return failure("The arguments were masked or cut in the log, so no rule can be made from them.");
    }
    return conditions;
}

} // namespace toolsluice::policy

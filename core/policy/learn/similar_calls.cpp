#include "core/policy/learn/similar_calls.h"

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

constexpr qsizetype maxKeyArgumentDepth = 4;
constexpr std::size_t maxNameConditions = 3;

std::optional<Meaning> meaningOfArgument(const QString& name, const Json& value) {
    static const RE2 command("(?i)(command|cmd)(s|_?line)?$");
    static const RE2 folder("(?i)((path|file|file_?name|dir|folder|root)s?|cwd|director(y|ies))$");
    static const RE2 host("(?i)(url|uri|endpoint|link)s?$");
    static const RE2 amount("(?i)(amount|price|total|quantity)$");
    static const RE2 prose("(?i)(content|text|body|message|query|pattern|title|description|code|string)s?$");
    static const RE2 word(R"([^\s]{1,64})");
    const std::string key = name.toStdString();
    if (value.is_number() && RE2::PartialMatch(key, amount)) {
        return Meaning::Amount;
    }
    if (!value.is_string() || RE2::PartialMatch(key, prose)) {
        return std::nullopt;
    }
    if (RE2::PartialMatch(key, command)) {
        return Meaning::Command;
    }
    const auto text = value.get<QString>();
    if (RE2::PartialMatch(key, host) || specOf(Operator::HostIn).cover(Json::array({value}))) {
        return Meaning::Host;
    }
    const bool isWord = RE2::FullMatch(text.toStdString(), word);
    if (RE2::PartialMatch(key, folder) || (text.startsWith('/') && !text.contains(' '))) {
        return Meaning::Folder;
    }
    return isWord ? std::optional(Meaning::Name) : std::nullopt;
}

void collectKeyArguments(const Json& value, const QStringList& segments, const QString& name,
                         std::vector<KeyArgument>& arguments) {
    if (!value.is_structured()) {
        const std::optional<Meaning> meaning =
            segments.isEmpty() ? std::nullopt : meaningOfArgument(name, value);
        if (meaning &&
            std::ranges::find(arguments, ArgumentPath{segments}, &KeyArgument::path) == arguments.end()) {
            arguments.push_back({{segments}, *meaning});
        }
        return;
    }
    if (segments.size() == maxKeyArgumentDepth) {
        return;
    }
    for (const auto& member : value.items()) {
        const QString key = toQString(member.key());
        if (value.is_array()) {
            collectKeyArguments(member.value(), segments + QStringList{"*"}, name, arguments);
        } else if (const ArgumentPath step{{key}}; isAddressable(step) && !step.hasWildcard()) {
            collectKeyArguments(member.value(), segments + QStringList{key}, key, arguments);
        }
    }
}

} // namespace

std::vector<KeyArgument> keyArgumentsOf(const CallLine& call) {
    std::vector<KeyArgument> arguments;
    if (call.arguments && (*call.arguments)->is_object()) {
        collectKeyArguments(**call.arguments, {}, {}, arguments);
    }
    return arguments;
}

Result<Json> valuesAt(const CallLine& call, const ArgumentPath& path) {
    Json values = Json::array();
    std::optional<QString> problem;
    Arguments(call.argumentsOrNull(), call.redacted).visit(path, [&](const PathMatch& match) {
        if (match.isRedacted || (match.problem && match.problem->truth == Truth::Unknown)) {
            problem = "was masked or cut in the log, so no rule can be made from it";
        } else if (match.problem) {
            problem = match.problem->advice;
        } else if (match.value) {
            addOnce(values, *match.value);
        }
    });
    if (problem) {
        return failure(QString("“%1” %2.").arg(describe(path), *problem));
    }
    return Result<Json>(tl::in_place, std::move(values));
}

Condition coveringCondition(const KeyArgument& argument, const Json& values) {
    // These are in the order of Meaning.
    constexpr std::array operators{Operator::PathWithin, Operator::HostIn, Operator::CommandIn, Operator::Lte,
                                   Operator::In};
    const Operator op = operators.at(static_cast<std::size_t>(argument.meaning));
    const auto cover = specOf(op).cover;
    if (const std::optional<SharedJson> operand = cover ? cover(values) : std::nullopt) {
        return {argument.path, op, *operand};
    }
    return {argument.path, Operator::In, SharedJson(values)};
}

Result<std::vector<Condition>> similarityConditions(const CallLine& call, RuleKind kind) {
    const std::vector<KeyArgument> arguments = keyArgumentsOf(call);
    const bool hasTarget = std::ranges::any_of(arguments, isTarget, &KeyArgument::meaning);
    std::vector<Condition> conditions;
    for (const KeyArgument& argument : arguments) {
        const bool isName = argument.meaning == Meaning::Name;
        const Result<Json> values = valuesAt(call, argument.path);
        if (!values && !isName) {
            return failure(values.error());
        }
        if (!values || (isName && (hasTarget || conditions.size() >= maxNameConditions))) {
            continue;
        }
        const Condition covering = coveringCondition(argument, *values);
        const auto asDenial = specOf(covering.op).asDenial;
        conditions.push_back(asDenial && !isRequirement(kind) ? asDenial(covering, *values) : covering);
    }
    if (conditions.empty() && !call.redacted.isEmpty()) {
        return failure("The arguments were masked or cut in the log, so no rule can be made from them.");
    }
    return conditions;
}

} // namespace toolsluice::policy

#include "core/policy/learn/similar_calls.h"

#include "core/base/text.h"
#include "core/json/json.h"
#include "core/policy/eval/arguments.h"
#include "core/policy/explain/describe.h"
#include "core/policy/learn/entries.h"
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
    if (RE2::PartialMatch(key, folder) ||
        (effects::isAbsolute(effects::withPortableStart(text)) && !text.contains(' '))) {
        return Meaning::Folder;
    }
    return isWord ? std::optional(Meaning::Name) : std::nullopt;
}

std::optional<Meaning> meaningOfRole(std::optional<effects::Role> role) {
    // These are in the order of Role.
    constexpr std::array<std::optional<Meaning>, effects::allRoles.size()> meanings{
        Meaning::Folder,      Meaning::Folder,      Meaning::Folder,      Meaning::Command,
        Meaning::Sql,         Meaning::Host,        Meaning::Destination, Meaning::Destination,
        Meaning::Destination, Meaning::Destination, std::nullopt,         std::nullopt,
        std::nullopt};
    return role ? meanings.at(static_cast<std::size_t>(*role)) : std::nullopt;
}

class KeyArgumentFinder {
public:
    KeyArgumentFinder(const QString& tool, const effects::ToolRoles& roles) : m_tool(tool), m_roles(roles) {}

    std::vector<KeyArgument> find(const Json& arguments) {
        collectMembers(arguments, {});
        return m_found;
    }

private:
    std::optional<Meaning> byRole(const QStringList& path) const {
        return meaningOfRole(effects::roleAtCall(m_tool, path, m_roles));
    }

    void add(const QStringList& path, std::optional<Meaning> meaning) {
        if (meaning && std::ranges::find(m_found, ArgumentPath{path}, &KeyArgument::path) == m_found.end()) {
            m_found.push_back({{path}, *meaning});
        }
    }

    void collect(const Json& value, const QStringList& path, const QString& name) {
        const std::optional<Meaning> known =
            value.is_string() || value.is_array() ? byRole(path) : std::nullopt;
        // The words of one command count together and in their order.
        const bool isWordList = value.is_array() && known == Meaning::Command && !name.endsWith('s');
        if (isWordList || !value.is_structured()) {
            add(path, known ? known : meaningOfArgument(name, value));
        } else if (path.size() < maxKeyArgumentDepth && value.is_object()) {
            collectMembers(value, path);
        } else if (path.size() < maxKeyArgumentDepth) {
            for (const Json& item : value) {
                collect(item, path + QStringList{"*"}, name);
            }
        }
    }

    void collectMembers(const Json& object, const QStringList& path) {
        const bool hasCommand =
            std::ranges::any_of(object.get_ref<const Json::object_t&>(), [&](const auto& member) {
                return byRole(path + QStringList{toQString(member.first)}) == Meaning::Command;
            });
        for (const auto& member : object.items()) {
            const QString key = toQString(member.key());
            if (const ArgumentPath step{{key}}; !isAddressable(step) || step.hasWildcard()) {
                continue;
            }
            const QStringList inner = path + QStringList{key};
            if (hasCommand && isCommandPart(key) && !member.value().is_null() && !byRole(inner)) {
                add(inner, Meaning::CommandPart);
            } else {
                collect(member.value(), inner, key);
            }
        }
    }

    const QString& m_tool;
    const effects::ToolRoles& m_roles;
    std::vector<KeyArgument> m_found;
};

} // namespace

bool isCommandPart(const QString& name) {
    return effects::isAmong(name.toLower(), {u"args", u"arguments", u"env", u"environment", u"shell"});
}

std::vector<KeyArgument> keyArgumentsOf(const CallLine& call, const effects::ToolRoles& roles) {
    const bool hasMembers = call.arguments && (*call.arguments)->is_object();
    return hasMembers ? KeyArgumentFinder(call.tool, roles).find(**call.arguments)
                      : std::vector<KeyArgument>();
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

Condition coveringCondition(const KeyArgument& argument, const Json& values,
                            const effects::Environment& environment) {
    // These are in the order of Meaning. A command is listed whole, since `command_in` admits more words.
    constexpr std::array operators{Operator::PathWithin, Operator::HostIn, Operator::In,  Operator::In,
                                   Operator::In,         Operator::In,     Operator::Lte, Operator::In};
    const Operator op = operators.at(static_cast<std::size_t>(argument.meaning));
    const auto cover = specOf(op).cover;
    if (const std::optional<SharedJson> operand =
            cover ? cover(valuesToCover(op, values, environment)) : std::nullopt) {
        return {argument.path, op, *operand};
    }
    return {argument.path, Operator::In, SharedJson(values)};
}

Result<std::vector<Condition>> similarityConditions(const CallLine& call, const effects::ToolRoles& roles,
                                                    RuleKind kind) {
    const std::vector<KeyArgument> arguments = keyArgumentsOf(call, roles);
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
        const Condition covering = coveringCondition(argument, *values, environmentOf(call));
        const auto asDenial = specOf(covering.op).asDenial;
        conditions.push_back(asDenial && !isRequirement(kind) ? asDenial(covering, *values) : covering);
    }
    if (conditions.empty() && !call.redacted.isEmpty()) {
        return failure("The arguments were masked or cut in the log, so no rule can be made from them.");
    }
    return conditions;
}

Json valuesToCover(Operator op, Json values, const effects::Environment& environment) {
    if (op != Operator::PathWithin) {
        return values;
    }
    for (Json& value : values) {
        const QString path = value.is_string() ? effects::withPortableStart(value.get<QString>()) : QString();
        if (effects::isAbsolute(path) && !path.endsWith('/')) {
            value = placeOf(effects::lexicalPath(path), environment);
        }
    }
    return values;
}

} // namespace toolsluice::policy

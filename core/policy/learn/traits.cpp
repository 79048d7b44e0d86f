#include "core/policy/learn/traits.h"

#include "core/base/text.h"
#include "core/json/json.h"
#include "core/policy/eval/arguments.h"
#include "core/policy/explain/describe.h"
#include "core/policy/model/names.h"
#include "core/policy/operators/allow_lists.h"
#include "core/policy/model/values.h"

#include <QRegularExpression>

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
    if (RE2::PartialMatch(key, host) || hostOfUrl(text)) {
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

/// A file stands for its folder, unless that is as wide as /etc or a whole home folder.
std::optional<QString> folderFor(const QString& path) {
    const Result<QString> lexical = normaliseFolder(path);
    if (!lexical) {
        return std::nullopt;
    }
    QStringList steps = lexical->split('/', Qt::SkipEmptyParts);
    const bool isInHome = steps.value(0) == "home" || steps.value(0) == "Users";
    if (steps.size() > (isInHome ? 3 : 2) && steps.last().lastIndexOf('.') > 0 && !path.endsWith('/')) {
        steps.removeLast();
    }
    return '/' + steps.join('/');
}

/// A program and its subcommand; but all of a command whose later words decide what runs.
std::optional<QString> commandPrefixFor(const QString& command) {
    static const RE2 harmless("ls|pwd|echo|wc|whoami|which|uname");
    static const RE2 launcher(
        R"((.*/)?((ba|z|da|fi)?sh|sudo|doas|env|xargs|nohup|time(out)?|nice|watch|exec|)"
        R"(eval|ssh|npx|uvx|node|python[\d.]*|perl|ruby|php|find|rm))");
    static const RE2 subcommand("[a-z][a-z-]*");
    const QStringList words = command.split(' ', Qt::SkipEmptyParts);
    if (words.isEmpty() || judgeCommandIn(command, {}).truth == Truth::Unclear) {
        return std::nullopt;
    }
    const std::string program = words.first().toStdString();
    if (RE2::FullMatch(program, harmless)) {
        return words.first();
    }
    const QString second = words.value(1);
    const bool hasSubcommand = !RE2::FullMatch(program, launcher) && second != "run" && second != "exec" &&
                               RE2::FullMatch(second.toStdString(), subcommand);
    return (hasSubcommand ? words.first(2) : words).join(' ');
}

Json withoutInnerFolders(const Json& folders) {
    Json outer = Json::array();
    for (const Json& folder : folders) {
        const auto holdsIt = [&](const Json& other) {
            const auto above = other.get<QString>();
            return other != folder && (above == "/" || folder.get<QString>().startsWith(above + '/'));
        };
        if (std::none_of(folders.begin(), folders.end(), holdsIt)) {
            outer.push_back(folder);
        }
    }
    return outer;
}

std::optional<Json> listFor(Operator op, const Json& values) {
    Json items = Json::array();
    for (const Json& value : values) {
        const std::optional<QString> item = listItemFor(op, value);
        if (!item) {
            return std::nullopt;
        }
        addOnce(items, *item);
    }
    return std::optional<Json>(std::in_place,
                               op == Operator::PathWithin ? withoutInnerFolders(items) : std::move(items));
}

/// As a condition that stops calls, `command_in` would also stop every command that has a pipe in it.
Condition stoppingCondition(Condition covering, const Json& values) {
    if (covering.op == Operator::Lte) {
        covering.op = Operator::Gte;
    } else if (covering.op == Operator::CommandIn) {
        const auto prefix = covering.value->front().get<QString>();
        if (prefix.contains(' ') && values.front().get<QString>().contains(prefix)) {
            return {covering.path, Operator::Contains, SharedJson(Json(prefix))};
        }
        const QString words = toQString(RE2::QuoteMeta(prefix.toStdString())).replace("\\ ", " +");
        return {covering.path, Operator::Regex, SharedJson(Json("^ *" + words + "( |$)"))};
    }
    return covering;
}

} // namespace

void addOnce(Json& list, const Json& item) {
    if (std::find(list.begin(), list.end(), item) == list.end()) {
        list.push_back(item);
    }
}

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

std::optional<QString> listItemFor(Operator op, const Json& value) {
    if (!value.is_string()) {
        return std::nullopt;
    }
    const auto text = value.get<QString>();
    if (op == Operator::HostIn) {
        const std::optional<QString> host = hostOfUrl(text);
        return host && host->contains(':') && !host->startsWith('[') ? '[' + *host + ']' : host;
    }
    return op == Operator::PathWithin ? folderFor(text) : commandPrefixFor(text);
}

Condition coveringCondition(const Trait& trait, const Json& values) {
    if (isReach(trait.subject)) {
        constexpr std::array operators{Operator::PathWithin, Operator::HostIn, Operator::CommandIn};
        const Operator op = operators.at(static_cast<std::size_t>(trait.subject));
        if (std::optional<Json> list = listFor(op, values)) {
            return {trait.path, op, SharedJson(std::move(*list))};
        }
    }
    const auto isNumber = [](const Json& value) { return value.is_number(); };
    if (trait.subject == Subject::Amount && !values.empty() &&
        std::all_of(values.begin(), values.end(), isNumber)) {
        return {trait.path, Operator::Lte, SharedJson(*std::max_element(values.begin(), values.end()))};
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
        conditions.push_back(isRequirement(kind) ? covering : stoppingCondition(covering, *values));
    }
    if (conditions.empty() && !call.redacted.isEmpty()) {
        return failure("The arguments were masked or cut in the log, so no rule can be made from them.");
    }
    return conditions;
}

} // namespace toolsluice::policy

#include "core/base/text.h"
#include "core/policy/operators/operator.h"

#include <re2/re2.h>

#include <algorithm>

namespace toolsluice::policy {

namespace {

QString commandWords(const QString& command) {
    return command.split(' ', Qt::SkipEmptyParts).join(' ') + ' ';
}

Result<QString> normaliseCommand(const QString& command) {
    if (command.trimmed().isEmpty()) {
        return failure("A command in the list cannot be empty.");
    }
    return commandWords(command);
}

Outcome testCommandIn(const QString& command, const QStringList& prefixes) {
    const auto special = std::ranges::find_if(command, [](QChar each) {
        return each.category() == QChar::Other_Control || QStringView(u";&|<>()`$\\").contains(each);
    });
    if (special != command.end()) {
        return unclear(QString(R"(must be a string that holds one plain command, without "%1")")
                           .arg(visibleText(QString(*special))));
    }
    const QString words = commandWords(command);
    return clearly(
        std::ranges::any_of(prefixes, [&](const QString& prefix) { return words.startsWith(prefix); }));
}

std::optional<QString> whyNoSuchCommand(const Json& commands) {
    for (const QString& command : commands.get<QStringList>()) {
        const QString quoted = '"' + shortened(command, 80) + '"';
        if (testCommandIn(command, {}).truth == Truth::Unclear) {
            return quoted + " matches nothing, since only one plain command is ever compared.";
        }
        if (command.trimmed().endsWith('*')) {
            return quoted +
                   " matches only a command with that very star. Any words may follow an item anyway.";
        }
    }
    return std::nullopt;
}

std::optional<Shapes> shapesOfCommands(const Json& commands) {
    std::optional<Shapes> shapes = shapesOfTexts(commands, {}, Shapes::openEnd);
    if (shapes) {
        shapes->texts.replaceInStrings(QString('*') + Shapes::openEnd, Shapes::openEnd);
    }
    return shapes;
}

Result<ValueTest> compileCommandIn(const Condition& condition) {
    return normalisedItems(*condition.value, normaliseCommand).map([](const QStringList& items) -> ValueTest {
        return [items](const Json& value, const effects::Environment&) {
            return testCommandIn(value.get<QString>(), items);
        };
    });
}

/// Returns the program and its subcommand, or the whole command if its later words decide what runs.
std::optional<QString> commandPrefixFor(const QString& command) {
    static const RE2 harmless("ls|pwd|echo|wc|whoami|which|uname");
    static const RE2 launcher(
        R"((.*/)?((ba|z|da|fi)?sh|sudo|doas|env|xargs|nohup|time(out)?|nice|watch|exec|)"
        R"(eval|ssh|npx|uvx|node|python[\d.]*|perl|ruby|php|find|rm))");
    static const RE2 subcommand("[a-z][a-z-]*");
    const QStringList words = command.split(' ', Qt::SkipEmptyParts);
    if (words.isEmpty() || testCommandIn(command, {}).truth == Truth::Unclear) {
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

std::optional<SharedJson> coverCommands(const Json& values) {
    const std::optional<QStringList> items = itemsCovering(values, commandPrefixFor);
    return items ? std::optional(SharedJson(Json(*items))) : std::nullopt;
}

/// In a rule that stops calls, `command_in` would also stop every command that has a pipe in it.
Condition commandDenial(const Condition& covering, const Json& values) {
    const auto prefix = covering.value->front().get<QString>();
    if (prefix.contains(' ') && values.front().get<QString>().contains(prefix)) {
        return {covering.path, Operator::Contains, SharedJson(Json(prefix))};
    }
    const QString words = toQString(RE2::QuoteMeta(prefix.toStdString())).replace("\\ ", " +");
    return {covering.path, Operator::Regex, SharedJson(Json("^ *" + words + "( |$)"))};
}

} // namespace

OperatorSpec commandInSpec() {
    return {.name = "command_in",
            .argument = ArgumentKind::FreeText,
            .operand = {OperandKind::Texts, "command", "commands"},
            .phrase = {"starts with one of", "must start with one of"},
            .menuPosition = 42,
            .listing = Listing::MatchingCommands,
            .compile = compileCommandIn,
            .whyNeverMatches = whyNoSuchCommand,
            .shapes = shapesOfCommands,
            .presumedRole = effects::Role::Command,
            .cover = coverCommands,
            .asDenial = commandDenial,
            .widen = widenList};
}

} // namespace toolsluice::policy

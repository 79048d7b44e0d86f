#include "core/base/text.h"
#include "core/effects/commands/invocation.h"
#include "core/effects/commands/windows_line.h"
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

/// The program's name has any letter case there, and quotes around a word change nothing.
Outcome testWindowsCommandIn(const QString& command, const QStringList& prefixes,
                             effects::ShellDialect shell) {
    const auto wordsOf = [](const effects::WindowsLine& line) {
        QString words;
        for (const effects::CommandWord& word :
             line.commands.empty() ? effects::CommandWords() : line.commands[0]) {
            words += (words.isEmpty() ? effects::plainProgramName(word.text) : word.text) + '\n';
        }
        return words;
    };
    const effects::WindowsLine line = effects::splitWindowsLine(command, shell);
    if (!line.unclear.isEmpty()) {
        return unclear("must be a string that holds one command of plain words");
    }
    const QString words = wordsOf(line);
    // Windows' own commands ignore letter case, and the shell may be bash, which drops a backslash.
    const auto loosely = [](const QString& text) { return text.toLower().remove('\\'); };
    Outcome outcome = clearly(false);
    for (const QString& prefix : prefixes) {
        const effects::WindowsLine item =
            effects::splitWindowsLine(prefix, effects::ShellDialect::PowerShell);
        if (item.unclear.isEmpty() && words.startsWith(wordsOf(item))) {
            return clearly(true);
        }
        if (loosely(words).startsWith(loosely(wordsOf(item)))) {
            outcome = unclear("must be spelt as the listed command is");
        }
    }
    return outcome;
}

std::optional<QString> whyNoSuchCommand(const Json& commands) {
    for (const QString& command : commands.get<QStringList>()) {
        const QString quoted = '"' + shortened(command, 80) + '"';
        if (testCommandIn(command, {}).truth == Truth::Unclear &&
            testWindowsCommandIn(command, {}, effects::ShellDialect::PowerShell).truth == Truth::Unclear) {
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
        return [items](const Json& value, const effects::Environment& environment) {
            const effects::ShellDialect shell = environment.syntax.shell;
            return shell == effects::ShellDialect::Posix
                       ? testCommandIn(value.get<QString>(), items)
                       : testWindowsCommandIn(value.get<QString>(), items, shell);
        };
    });
}

/// An item admits any further words, so only a program that no word makes harmful is added as one. For any
/// other command, the list turns into a pattern that also holds just that command.
std::optional<Condition> withCommand(const Condition& condition, const Json& value) {
    static const RE2 harmless("ls|pwd|echo|whoami|which|uname");
    if (!value.is_string() || testCommandIn(value.get<QString>(), {}).truth == Truth::Unclear) {
        return std::nullopt;
    }
    const auto patternOf = [](const Json& command) {
        return toQString(RE2::QuoteMeta(commandWords(command.get<QString>()).chopped(1).toStdString()))
            .replace("\\ ", " +");
    };
    Json items = *condition.value;
    const std::string program = commandWords(value.get<QString>()).section(' ', 0, 0).toStdString();
    if (RE2::FullMatch(program, harmless)) {
        items.push_back(program);
        return Condition{condition.path, condition.op, SharedJson(std::move(items))};
    }
    QStringList alternatives;
    for (const Json& item : items) {
        alternatives << patternOf(item);
    }
    const QString listed =
        items.empty() ? "" : "(" + alternatives.join('|') + R"()( [^\p{Cc};&|<>()`$\\]*)?|)";
    return Condition{condition.path, Operator::Regex,
                     SharedJson(Json(QString("^ *(" + listed + patternOf(value) + " *)$")))};
}

} // namespace

OperatorSpec commandInSpec() {
    return {.name = "command_in",
            .argument = ArgumentKind::FreeText,
            .operand = {OperandKind::Texts, "command", "commands"},
            .phrase = {"runs one of", "must run one of"},
            .menuPosition = 42,
            .listing = Listing::MatchingCommands,
            .compile = compileCommandIn,
            .implies = hasOnlyItemsOf,
            .whyNeverMatches = whyNoSuchCommand,
            .shapes = shapesOfCommands,
            .presumedRole = effects::Role::Command,
            .widen = withCommand};
}

} // namespace toolsluice::policy

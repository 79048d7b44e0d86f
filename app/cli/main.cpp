#include "app/cli/command.h"
#include "app/cli/output.h"
#include "app/cli/source.h"
#include "core/base/text.h"
#include "core/base/version.h"
#include "core/platform/diagnostics.h"
#include "core/platform/paths.h"
#include "core/platform/standard_streams.h"
#include "core/store/config/remembered_variables.h"

#include <QCommandLineParser>
#include <QCoreApplication>
#include <QFileInfo>
#include <QProcess>

namespace toolsluice::cli {

namespace {

QList<QCommandLineOption> optionsOf(const Command& command) {
    return command.options +
           QList<QCommandLineOption>{{"home", "Keep all settings, policies and the log under DIR.", "DIR"},
                                     QCommandLineOption("verbose", platform::verboseOptionHelp),
                                     {QStringList{"h", "help"}, "Show this help."}};
}

void printCommandList(const std::vector<Command>& commands) {
    std::vector<QStringList> rows;
    rows.reserve(commands.size());
    for (const Command& command : commands) {
        rows.push_back({"  " + command.name, command.summary});
    }
    printText("Commands:");
    printTable(rows);
    printText("\nRun 'toolsluice COMMAND --help' for its options.");
}

void printGeneralHelp(const std::vector<Command>& commands) {
    printText("Usage: toolsluice [--home DIR] [--verbose] [COMMAND [OPTIONS]]\n"
              "       toolsluice --help | --version\n\n"
              "Builds and enforces policies for MCP servers. With no command, opens the app.\n");
    printCommandList(commands);
    printText("Exit status: 0 success, 1 a finding, 2 a usage or run-time error.");
}

void printCommandHelp(const Command& command) {
    printText(QString("Usage: toolsluice %1 %2").arg(command.name, command.usage).trimmed());
    printText('\n' + command.summary + '.');
    if (!command.details.isEmpty()) {
        printText('\n' + command.details);
    }
    std::vector<QStringList> rows;
    for (const QCommandLineOption& option : optionsOf(command)) {
        rows.push_back({"  --" + option.names().last() + ' ' + option.valueName(), option.description()});
    }
    printText("\nOptions:");
    printTable(rows);
}

Result<Invocation> parseInvocation(const Command& command, QStringList words) {
    Invocation invocation;
    if (const qsizetype dashes = words.indexOf("--"); dashes >= 0 && command.takesServerCommand) {
        invocation.serverCommand = words.mid(dashes + 1);
        words.resize(dashes);
    }
    QCommandLineParser parser;
    parser.addOptions(optionsOf(command));
    if (!parser.parse(QStringList{"toolsluice"} + words)) {
        return failure(parser.errorText());
    }
    for (const QCommandLineOption& option : optionsOf(command)) {
        if (parser.isSet(option)) {
            invocation.options[option.names().last()] =
                option.valueName().isEmpty() ? QStringList() : parser.values(option);
        }
    }
    invocation.operands = parser.positionalArguments();
    if (invocation.has("help")) {
        return invocation;
    }
    if (invocation.operands.size() < command.operands.size()) {
        return failure(command.operands[invocation.operands.size()] + " is missing.");
    }
    if (const qsizetype most = command.operands.size() + command.optionalOperands;
        invocation.operands.size() > most) {
        const QString hint = command.takesServerCommand ? " Put '--' before a server's command." : "";
        return failure(QString("Unexpected '%1'.%2").arg(invocation.operands[most], hint));
    }
    return invocation;
}

Result<ExitCode> runCommand(const Command& command, const QStringList& words) {
    const auto invocation = parseInvocation(command, words);
    if (!invocation) {
        return failure(QString("%1\nUsage: toolsluice %2 %3")
                           .arg(invocation.error().message, command.name, command.usage));
    }
    if (invocation->has("help")) {
        printCommandHelp(command);
        return ExitCode::Success;
    }
    if (invocation->has("verbose")) {
        platform::enableVerboseOutput();
    }
    store::recallNetworkVariables(homeOf(*invocation));
    return command.run(*invocation);
}

Result<ExitCode> openDesktopApp(const QStringList& arguments) {
    const QString program = platform::pathOf(platform::OwnProgram::Desktop);
    if (!QFileInfo(program).isExecutable()) {
        return failure(QString("The app is not installed at %1. See 'toolsluice --help'.").arg(program));
    }
    return QProcess::execute(program, arguments) == 0 ? ExitCode::Success : ExitCode::Failure;
}

/// Removes a --home and a --verbose that stand before the command.
QStringList takeLeadingOptions(QStringList& words) {
    QStringList options;
    while (true) {
        if (words.value(0) == "--home" && words.size() > 1) {
            options << words.takeFirst();
        } else if (words.value(0) != "--verbose" && !words.value(0).startsWith("--home=")) {
            return options;
        }
        options << words.takeFirst();
    }
}

Result<ExitCode> route(QStringList words) {
    const QStringList leading = takeLeadingOptions(words);
    if (words.isEmpty()) {
        return openDesktopApp(leading);
    }
    if (words.first() == "--version") {
        printText("toolsluice " + productVersion());
        return ExitCode::Success;
    }
    if (words.first() == "help") {
        words = words.mid(1) << "--help";
    }
    const std::vector<Command> commands = registeredCommands();
    const auto isHelp = [](const QString& word) { return word == "--help" || word == "-h" || word == "/?"; };
    if (isHelp(words.first())) {
        printGeneralHelp(commands);
        return ExitCode::Success;
    }

    std::vector<Command> group;
    QStringList actions;
    for (const Command& command : commands) {
        const QStringList name = command.name.split(' ');
        if (words.mid(0, name.size()) == name) {
            return runCommand(command, leading + words.mid(name.size()));
        }
        if (name.first() == words.first()) {
            group.push_back(command);
            actions << name.last();
        }
    }
    if (group.empty()) {
        return failure(QString("There is no command '%1'. See 'toolsluice --help'.").arg(words.first()));
    }
    if (!isHelp(words.value(1))) {
        return failure(
            QString("'%1' must be followed by one of: %2.").arg(words.first(), actions.join(", ")));
    }
    printCommandList(group);
    return ExitCode::Success;
}

} // namespace

} // namespace toolsluice::cli

int main(int argc, char** argv) {
    using namespace toolsluice;
    platform::exitOnUncaughtException();
    // Qt takes the options that it knows out of argv, even those meant for a server's command.
    const QStringList arguments = platform::beginCommand(argc, argv);
    int programOnly = 1;
    const QCoreApplication application(programOnly, argv);
    const Result<cli::ExitCode> outcome = cli::route(arguments).and_then(
        [](cli::ExitCode code) { return cli::checkOutput().map([code] { return code; }); });
    if (!outcome) {
        cli::printDiagnostic(outcome.error().message);
    }
    return static_cast<int>(outcome.value_or(cli::ExitCode::Failure));
}

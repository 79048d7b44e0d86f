#pragma once

#include "core/base/result.h"

#include <QCommandLineOption>
#include <QHash>
#include <QStringList>

#include <functional>
#include <optional>
#include <vector>

namespace toolsluice::cli {

enum class ExitCode { Success = 0, Finding = 1, Failure = 2 };

/// A command line that fits its command.
struct Invocation {
    /// The values of each option that was given, by name; a flag has none.
    QHash<QString, QStringList> options;
    /// One for each of the command's `operands`.
    QStringList operands;
    /// The words after `--`.
    QStringList serverCommand;

    bool has(const QString& option) const { return options.contains(option); }
    /// The last value given.
    std::optional<QString> value(const QString& option) const;
};

struct Command {
    /// One word, or two as in "server add".
    QString name;
    /// What follows the name in the help, such as "[--json] SOURCE".
    QString usage;
    /// One line, for the list of commands.
    QString summary;
    /// More for the command's own help.
    QString details;
    /// Besides --home, --verbose and --help, which every command takes.
    QList<QCommandLineOption> options;
    /// The names of the operands; all are required.
    QStringList operands;
    /// How many more may follow.
    int optionalOperands = 0;
    bool takesServerCommand = false;
    /// An error is printed on stderr and exits 2.
    std::function<Result<ExitCode>(const Invocation&)> run;
};

/// Each file in app/cli/commands defines one of these for each of its commands.
class CommandRegistration {
public:
    explicit CommandRegistration(Command (*describe)()) noexcept;
};

/// By name.
std::vector<Command> registeredCommands();

} // namespace toolsluice::cli

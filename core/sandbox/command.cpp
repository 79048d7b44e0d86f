#include "core/sandbox/command.h"

#include "core/platform/program_search.h"
#include "core/platform/sandbox.h"
#include "core/sandbox/files/path_names.h"

#include <QDir>
#include <QRegularExpression>

namespace toolsluice::sandbox {

Command withoutEnvPrefix(Command command) {
    static const QRegularExpression assignment(R"(\A[A-Za-z_]\w*=)");
    const auto program = std::ranges::find_if_not(
        std::as_const(command.arguments), [](const QString& word) { return word.contains(assignment); });
    const qsizetype count = program - command.arguments.cbegin();
    if (fileNameOf(command.program) != u"env" || count == command.arguments.size() ||
        program->startsWith('-')) {
        return command;
    }
    for (const QString& word : command.arguments.first(count)) {
        command.environment.insert(word.section('=', 0, 0), word.section('=', 1));
    }
    command.program = command.arguments[count];
    command.arguments.remove(0, count + 1);
    return command;
}

std::optional<QString> obstacleTo(const Command& command) {
    static const QStringList engines{"docker", "docker-compose", "podman", "nerdctl", "finch"};
    const QString program = fileNameOf(withoutEnvPrefix(command).program);
    if (platform::whyNoSandbox() || !engines.contains(program)) {
        return platform::whyNoSandbox();
    }
    return QString(
               "A server that %1 starts cannot be confined: it runs outside any sandbox of ours, with what "
               "%1's own options give it. Limit it with those, and turn the sandbox off for it.")
        .arg(program);
}

Result<platform::Launch> unconfinedLaunchOf(const Command& command) {
    if (const std::optional<QString> obstacle = obstacleTo(command)) {
        return failure(*obstacle);
    }
    if (!QFileInfo(QDir(command.folder).absolutePath()).isDir()) {
        return failure(QString("The working folder %1 does not exist.").arg(command.folder));
    }
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert(command.environment);
    return platform::findProgram(command.program, environment, command.folder).map([&](const auto& found) {
        return found.launch(command.arguments, environment, QDir(command.folder).absolutePath());
    });
}

} // namespace toolsluice::sandbox

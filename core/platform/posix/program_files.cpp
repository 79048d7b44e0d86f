#include "core/platform/program_files.h"

#include "core/base/text.h"
#include "core/platform/posix/qt_versions.h"

#include <QDir>
#include <QFile>
#include <QProcess>
#include <QVersionNumber>

#include <unistd.h>

#include <algorithm>

namespace toolsluice::platform {

namespace {

/// nvm has no fixed folder: its default version if that is installed, else its newest.
QString nvmFolder(const QString& root) {
    const QDir versions(root + "/versions/node");
    QStringList names = versions.entryList({"v*"}, QDir::Dirs);
    const auto versionOf = [](const QString& name) {
        return QVersionNumber::fromString(name.startsWith('v') ? name.mid(1) : name);
    };
    std::ranges::sort(names, [&](const QString& a, const QString& b) { return versionOf(a) > versionOf(b); });

    QFile alias(root + "/alias/default");
    const QVersionNumber wanted =
        alias.open(QIODevice::ReadOnly) ? versionOf(toQString(alias.readLine(64))) : QVersionNumber();
    const auto match =
        std::ranges::find_if(names, [&](const QString& name) { return wanted.isPrefixOf(versionOf(name)); });
    return names.isEmpty() ? QString()
                           : versions.filePath(match == names.end() ? names.first() : *match) + "/bin";
}

} // namespace

QStringList foldersOfSearchPath(const QString& searchPath) {
    QStringList folders = searchPath.isEmpty() ? QStringList() : searchPath.split(':');
    // An empty one stands for the working folder.
    std::ranges::replace(folders, QString(), QString("."));
    return folders;
}

QStringList commonInstallFolders(const QString& home, const QProcessEnvironment& environment) {
    QStringList folders{nvmFolder(environment.value("NVM_DIR", home + "/.nvm"))};
    for (const char* folder :
         {".local/bin", "bin", ".volta/bin", ".local/share/fnm/aliases/default/bin",
          ".fnm/aliases/default/bin", ".local/share/mise/shims", ".asdf/shims", ".nodenv/shims",
          ".pyenv/shims", ".npm-global/bin", ".local/share/pnpm", ".bun/bin", ".deno/bin", ".cargo/bin",
          "go/bin", ".dotnet/tools", ".nix-profile/bin"}) {
        folders << home + '/' + folder;
    }
    folders << "/opt/homebrew/bin"
            << "/home/linuxbrew/.linuxbrew/bin"
            << "/usr/local/bin"
            << "/usr/bin"
            << "/bin"
            << "/snap/bin";
    return folders;
}

QString loginShellSearchPath(const QProcessEnvironment& environment) {
    constexpr int timeoutMs = 5000;
    QProcess shell;
    shell.setProcessEnvironment(environment);
    shell.setStandardInputFile(QProcess::nullDevice());
    shell.setStandardErrorFile(QProcess::nullDevice());
    // Otherwise an interactive shell would take over our terminal.
    runBeforeExec(shell, [] { ::setsid(); });
    // Version managers set themselves up in the files that only an interactive shell reads.
    shell.start(environment.value("SHELL", "/bin/zsh"), {"-i", "-l", "-c", "echo; /usr/bin/env"});
    if (!shell.waitForFinished(timeoutMs)) {
        shell.kill();
        shell.waitForFinished();
    }
    // A profile may print anything before it.
    const QString output = toQString(shell.readAllStandardOutput());
    return output.contains(u"\nPATH=") ? output.section("\nPATH=", -1).section('\n', 0, 0) : QString();
}

Result<QString> programFileAt(const QString& path, const QProcessEnvironment& /*environment*/) {
    const QFileInfo file(path);
    if (!file.exists()) {
        return failure(QString("The program %1 does not exist.").arg(path));
    }
    if (!file.isFile()) {
        return failure(QString("%1 is a folder, not a program.").arg(path));
    }
    if (!file.isExecutable()) {
        return failure(
            QString("%1 is not executable. Put its interpreter, such as node or python3, before it.")
                .arg(path));
    }
    return path;
}

QStringList starterOf(const QString& file, const QProcessEnvironment& /*environment*/,
                      const ProgramLookup& /*find*/) {
    QFile script(file);
    const QByteArray start = script.open(QIODevice::ReadOnly) ? script.read(256) : QByteArray();
    // Shells and Node give such a script to /bin/sh too.
    const bool needsShell = !start.isEmpty() && !start.startsWith("#!") && !start.contains('\0');
    return needsShell ? QStringList{"/bin/sh", file} : QStringList();
}

} // namespace toolsluice::platform

#include "core/platform/program_search.h"

#include "core/base/text.h"
#include "core/platform/diagnostics.h"

#include <QDir>
#include <QFile>
#include <QRegularExpression>
#include <QVersionNumber>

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

QStringList commonInstallFolders(const QProcessEnvironment& environment) {
    const QString home = environment.value("HOME", QDir::homePath());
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
    folders.removeIf([](const QString& folder) { return !QFileInfo(folder).isDir(); });
    return folders;
}

Result<> checkRunnable(const QString& path) {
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
    return {};
}

FoundProgram programAt(const QString& path, const QStringList& searchFolders) {
    QFile file(path);
    const QByteArray start = file.open(QIODevice::ReadOnly) ? file.read(256) : QByteArray();
    return {path, searchFolders.join(':'),
            !start.isEmpty() && !start.startsWith("#!") && !start.contains('\0')};
}

} // namespace

Launch FoundProgram::launch(const QStringList& arguments, QProcessEnvironment environment,
                            const QString& folder) const {
    environment.insert("PATH", searchPath);
    return {needsShell ? "/bin/sh" : path, needsShell ? QStringList{path} + arguments : arguments,
            environment, folder};
}

Result<FoundProgram> findProgram(const QString& program, const QProcessEnvironment& environment,
                                 const QString& folder) {
    if (program.isEmpty()) {
        return failure("The server has no command.");
    }
    // An empty folder on the PATH stands for the working folder.
    const QString path = environment.value("PATH");
    QStringList pathFolders = path.isEmpty() ? QStringList() : path.split(':');
    std::ranges::replace(pathFolders, QString(), QString("."));
    const QStringList commonFolders = commonInstallFolders(environment);
    QStringList folders = pathFolders + commonFolders;
    folders.removeDuplicates();
    const QDir base(folder);

    if (program.contains('/')) {
        // Some clients expand ~ in a command, but not in the arguments to which it moves when it is wrapped.
        const QString file = program.startsWith("~/")
                                 ? environment.value("HOME", QDir::homePath()) + program.sliced(1)
                                 : base.absoluteFilePath(program);
        // An `npx` that is named by its path has its `node` beside it.
        folders << QFileInfo(file).path();
        folders.removeDuplicates();
        return checkRunnable(file).map([&] { return programAt(file, folders); });
    }
    // A whole command line may have been given as the program, so only its first word is printed.
    qCDebug(processLog).noquote() << "Looking for" << program.section(QRegularExpression("[\\s=]"), 0, 0)
                                  << "in PATH (" + pathFolders.join(", ") + "), then in"
                                  << commonFolders.join(", ");
    for (const QString& candidate : folders) {
        const QFileInfo file(base.absoluteFilePath(candidate + '/' + program));
        if (file.isFile() && file.isExecutable()) {
            return programAt(file.filePath(), folders);
        }
    }
    return failure(
        QString(
            "The command '%1' was not found. Install it, or give its full path. It was looked for in: %2.")
            .arg(program, folders.join(", ")));
}

} // namespace toolsluice::platform

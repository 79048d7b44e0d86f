#include "core/platform/program_search.h"

#include "core/platform/diagnostics.h"
#include "core/platform/paths.h"
#include "core/platform/program_files.h"

#include <QDir>
#include <QRegularExpression>

namespace toolsluice::platform {

namespace {

std::optional<QString> firstProgramIn(const QStringList& folders, const QString& name, const QDir& base,
                                      const QProcessEnvironment& environment) {
    for (const QString& folder : folders) {
        if (const Result<QString> file =
                programFileAt(base.absoluteFilePath(folder + '/' + name), environment)) {
            return *file;
        }
    }
    return std::nullopt;
}

FoundProgram programAt(const QString& path, QStringList folders, const QProcessEnvironment& environment) {
    folders.removeDuplicates();
    const auto find = [&](const QString& name) { return firstProgramIn(folders, name, {}, environment); };
    return {path, QDir::toNativeSeparators(folders.join(QDir::listSeparator())),
            starterOf(path, environment, find)};
}

} // namespace

Launch FoundProgram::launch(const QStringList& arguments, QProcessEnvironment environment,
                            const QString& folder) const {
    environment.insert(searchPathVariable, searchPath);
    return {starter.value(0, path), starter.mid(1) + arguments, environment, folder};
}

Result<FoundProgram> findProgram(const QString& program, const QProcessEnvironment& environment,
                                 const QString& folder) {
    if (program.isEmpty()) {
        return failure("The server has no command.");
    }
    const QString name = QDir::fromNativeSeparators(program);
    const QString home = environment.contains(homeVariable) ? homeFolderOf(environment) : homeFolder();
    QStringList pathFolders = foldersOfSearchPath(environment.value(searchPathVariable));
    QStringList commonFolders = commonInstallFolders(home, environment);
    commonFolders.removeIf([](const QString& each) { return !QFileInfo(each).isDir(); });
    const QDir base(folder);

    if (name.contains('/')) {
        // Some clients expand ~ in a command, but not in the arguments to which it moves when it is wrapped.
        const QString path = name.startsWith("~/") ? home + name.sliced(1) : base.absoluteFilePath(name);
        return programFileAt(path, environment).map([&](const QString& file) {
            // An `npx` that is named by its path has its `node` beside it.
            return programAt(file, pathFolders + commonFolders << QFileInfo(file).path(), environment);
        });
    }
    // An app that the Dock started has none of the folders that the user's profile adds.
    if (thisSystem == System::MacOs && !firstProgramIn(pathFolders, name, base, environment)) {
        pathFolders << foldersOfSearchPath(loginShellSearchPath(environment));
    }
    // A whole command line may have been given as the program, so only its first word is printed.
    qCDebug(processLog).noquote() << "Looking for" << program.section(QRegularExpression("[\\s=]"), 0, 0)
                                  << "in PATH (" + pathFolders.join(", ") + "), then in"
                                  << commonFolders.join(", ");
    QStringList folders = pathFolders + commonFolders;
    folders.removeDuplicates();
    if (const std::optional<QString> file = firstProgramIn(folders, name, base, environment)) {
        return programAt(*file, folders, environment);
    }
    return failure(
        QString(
            "The command '%1' was not found. Install it, or give its full path. It was looked for in: %2.")
            .arg(program, folders.join(", ")));
}

} // namespace toolsluice::platform

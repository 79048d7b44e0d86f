#include "core/platform/program_files.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/base/windows/win32.h"
#include "core/platform/windows_command_line.h"

#include <QDir>

namespace toolsluice::platform {

namespace {

/// Not QFileInfo, which takes the aliases of Store apps, such as python.exe, for broken links.
bool isProgramFile(const QString& path) {
    const DWORD attributes = GetFileAttributesW(win32::nativePath(path).c_str());
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY) == 0;
}

} // namespace

// Unlike cmd.exe, we do not look in the working folder, where a project could bring its own npx.cmd.
QStringList foldersOfSearchPath(const QString& searchPath) {
    return QDir::fromNativeSeparators(searchPath).remove('"').split(';', Qt::SkipEmptyParts);
}

QStringList commonInstallFolders(const QString& home, const QProcessEnvironment& environment) {
    const auto folderIn = [&](const char* variable, const QString& usual) {
        return QDir::fromNativeSeparators(environment.value(variable, usual));
    };
    const QString local = folderIn("LOCALAPPDATA", home + "/AppData/Local");
    QStringList folders{folderIn("NVM_SYMLINK", {}), folderIn("ProgramFiles", "C:/Program Files") + "/nodejs",
                        folderIn("APPDATA", home + "/AppData/Roaming") + "/npm"};
    for (const char* folder : {"Volta/bin", "pnpm", "mise/shims", "Microsoft/WinGet/Links"}) {
        folders << local + '/' + folder;
    }
    for (const char* folder :
         {".local/bin", "scoop/shims", ".bun/bin", ".deno/bin", ".cargo/bin", "go/bin", ".dotnet/tools"}) {
        folders << home + '/' + folder;
    }
    return folders << folderIn("SystemRoot", "C:/Windows") + "/System32";
}

QString loginShellSearchPath(const QProcessEnvironment& /*environment*/) {
    return {};
}

Result<QString> programFileAt(const QString& path, const QProcessEnvironment& environment) {
    for (const QString& name : programFileNames(path, environment.value("PATHEXT"))) {
        if (isProgramFile(name)) {
            return name;
        }
    }
    const QFileInfo file(path);
    if (!file.exists()) {
        return failure(QString("The program %1 does not exist.").arg(path));
    }
    return failure(
        file.isDir() ? QString("%1 is a folder, not a program.").arg(path)
                     : QString("%1 is not a program. Put its interpreter, such as node or python, before it.")
                           .arg(path));
}

QStringList starterOf(const QString& file, const QProcessEnvironment& environment,
                      const ProgramLookup& find) {
    constexpr qint64 maxShimBytes = 8192;
    const QByteArray text =
        isBatchFile(file) ? readFile(file, maxShimBytes).value_or(QByteArray()) : QByteArray();
    const std::optional<QString> script = scriptOfNodeShim(toQString(text));
    const QDir folder = QFileInfo(file).dir();
    if (!script || !folder.exists(*script)) {
        return {};
    }
    const std::optional<QString> node =
        folder.exists("node.exe") ? folder.filePath("node.exe") : find("node.exe");
    // As npx.cmd does, prefer an npm that the user has upgraded.
    const QDir upgraded(environment.value("APPDATA") + "/npm");
    const bool isUpgraded = script->startsWith(u"node_modules/npm/") && upgraded.exists(*script);
    return node ? QStringList{*node, QDir::toNativeSeparators(
                                         QDir::cleanPath((isUpgraded ? upgraded : folder).filePath(*script)))}
                : QStringList();
}

} // namespace toolsluice::platform

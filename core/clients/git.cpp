#include "core/clients/git.h"

#include "core/platform/program_search.h"

#include <QDir>
#include <QProcess>

namespace toolsluice::clients {

namespace {

bool isInsideGitCheckout(QDir folder) {
    while (!folder.exists(".git")) {
        if (!folder.cdUp()) {
            return false;
        }
    }
    return true;
}

} // namespace

bool isTrackedByGit(const QString& path) {
    const QFileInfo file(QFileInfo(path).canonicalFilePath());
    if (!file.exists() || !isInsideGitCheckout(file.dir())) {
        return false;
    }
    // Left to itself, Windows would run a git.exe of the project's own.
    const auto program = platform::findProgram("git", QProcessEnvironment::systemEnvironment());
    if (!program) {
        return true;
    }
    QProcess git;
    git.setWorkingDirectory(file.absolutePath());
    // A checkout's own config could name a program as its file monitor.
    git.start(program->path, {"-c", "core.fsmonitor=false", "--literal-pathspecs", "ls-files",
                              "--error-unmatch", "--", file.fileName()});
    constexpr int untrackedStatus = 1;
    // With no answer, the safer guess is that the file is shared.
    return !git.waitForFinished() || git.exitCode() != untrackedStatus;
}

} // namespace toolsluice::clients

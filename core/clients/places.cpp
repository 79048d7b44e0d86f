#include "core/clients/places.h"

#include "core/platform/paths.h"

#include <QDir>
#include <QProcess>

namespace toolsluice::clients {

namespace {

constexpr QLatin1String projectMark("{project}");

/// The paths that a location stands for; none if its variable is not set.
QStringList pathsOf(const Location& location, const QProcessEnvironment& environment) {
    const auto isSet = [&](const QString& name) { return !environment.value(name).isEmpty(); };
    const QString start = location.path.section('/', 0, 0);
    const QString base = start == "~"          ? platform::homeFolderOf(environment)
                         : start == "{config}" ? platform::appConfigFolderOf(environment)
                                               : environment.value(start.mid(1));
    if (base.isEmpty() || std::ranges::any_of(location.unless, isSet)) {
        return {};
    }
    const QString rest = location.path.mid(start.size());
    if (!rest.contains('*')) {
        return {base + rest};
    }
    const QDir parent(base + rest.section('*', 0, 0));
    QStringList paths;
    for (const QString& folder : parent.entryList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Name)) {
        paths << parent.filePath(folder) + rest.section('*', 1);
    }
    return paths;
}

/// A file whose path ends like one of a client's locations is taken for that client's.
ConfigFile addedFile(const QString& path) {
    for (const Client& client : knownClients()) {
        for (const Location& location : client.locations) {
            const QString ending = location.path.mid(location.path.section('/', 0, 0).size());
            if (location.path.startsWith(projectMark) && path.endsWith(ending)) {
                return {&client, path, path.chopped(ending.size())};
            }
        }
    }
    return {&otherClient(), path, {}};
}

bool isInsideGitCheckout(QDir folder) {
    while (!folder.exists(".git")) {
        if (!folder.cdUp()) {
            return false;
        }
    }
    return true;
}

} // namespace

std::vector<ConfigFile> candidateFiles(const Places& places) {
    std::vector<ConfigFile> files;
    for (const Client& client : knownClients()) {
        for (const Location& location : client.locations) {
            if (!location.path.startsWith(projectMark)) {
                for (const QString& path : pathsOf(location, places.environment)) {
                    files.push_back({&client, QDir::cleanPath(path), {}});
                }
                continue;
            }
            for (const QString& folder : places.added) {
                if (QFileInfo(folder).isDir()) {
                    files.push_back({&client, folder + location.path.mid(projectMark.size()), folder});
                }
            }
        }
    }
    for (const QString& path : places.added) {
        if (!QFileInfo(path).isDir()) {
            files.push_back(addedFile(path));
        }
    }
    return files;
}

std::vector<ConfigFile> findConfigFiles(const Places& places) {
    std::vector<ConfigFile> files;
    QSet<QString> seen;
    for (const ConfigFile& file : candidateFiles(places)) {
        const QFileInfo info(file.path);
        const QString identity = info.exists() ? info.canonicalFilePath() : file.path;
        if ((info.exists() || info.isSymLink() || places.added.contains(file.path)) &&
            !seen.contains(identity)) {
            seen.insert(identity);
            files.push_back(file);
        }
    }
    return files;
}

bool isTrackedByGit(const QString& path) {
    const QFileInfo file(QFileInfo(path).canonicalFilePath());
    if (!file.exists() || !isInsideGitCheckout(file.dir())) {
        return false;
    }
    QProcess git;
    git.setWorkingDirectory(file.absolutePath());
    // A checkout's own config could name a program as its file monitor.
    git.start("git", {"-c", "core.fsmonitor=false", "--literal-pathspecs", "ls-files", "--error-unmatch",
                      "--", file.fileName()});
    constexpr int untrackedStatus = 1;
    // With no answer, the safer guess is that the file is shared.
    return !git.waitForFinished() || git.exitCode() != untrackedStatus;
}

} // namespace toolsluice::clients

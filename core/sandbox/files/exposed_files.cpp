#include "core/sandbox/files/exposed_files.h"

#include "core/sandbox/files/denied_paths.h"
#include "core/sandbox/files/listed_folders.h"

#include <QDir>

#include <deque>

namespace toolsluice::sandbox {

namespace {

struct SearchedFolder {
    QString path;
    QString entry;
    bool isSearchedBelow = true;
};

std::deque<SearchedFolder> foldersToSearch(const Confinement& confinement, const QStringList& packages) {
    std::deque<SearchedFolder> folders;
    const ListedFolders listed(confinement);
    for (const ListedFolders::Entry& entry : listed.entries()) {
        if (entry.state == ListedFolders::Entry::State::Found &&
            listed.accessTo(entry.place.path) != Access::None) {
            folders.push_back(
                {entry.place.path, policy::PathEntry::parse(entry.text, {}).value().anchorEntry()});
        }
    }
    for (const QString& path : packages) {
        folders.push_back({path, policy::entryForPath(path, confinement.home), false});
    }
    return folders;
}

} // namespace

QStringList entriesForExposedFiles(const Confinement& confinement, const QStringList& packages) {
    constexpr qsizetype maxLookedAt = 5000;
    constexpr qsizetype maxFound = 50;
    constexpr QDir::Filters filters =
        QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot | QDir::NoSymLinks;
    // Packages bring keys for their own tests.
    static const QStringList skipped{"node_modules", ".git", ".venv", "venv", "site-packages", ".cache"};
    PathFinder finder;
    DeniedPaths denied(confinement, policy::GuardrailKind::Files, finder);
    std::deque<SearchedFolder> folders = foldersToSearch(confinement, packages);
    QStringList found;
    for (qsizetype count = 0; !folders.empty() && count < maxLookedAt; folders.pop_front()) {
        const SearchedFolder& folder = folders.front();
        for (const QFileInfo& file : QDir(folder.path).entryInfoList(filters).mid(0, maxLookedAt - count)) {
            ++count;
            const QString path = file.filePath();
            const QString entry = QDir::cleanPath(folder.entry + '/' + detect::escapedGlob(file.fileName()));
            if (denied.denies(path) || confinement.ownFolders.contains(path)) {
                continue;
            }
            if (denied.deniesToCallsOrIsSecret(path)) {
                found << entry;
            } else if (file.isDir() && folder.isSearchedBelow && !skipped.contains(file.fileName())) {
                folders.push_back({path, entry});
            }
        }
    }
    found.removeDuplicates();
    found.removeIf([](const QString& entry) {
        return !policy::checkEntry(policy::GuardrailKind::Files, policy::Answer::Deny, entry);
    });
    return found.mid(0, maxFound);
}

} // namespace toolsluice::sandbox

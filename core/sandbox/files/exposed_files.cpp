#include "core/sandbox/files/exposed_files.h"

#include "core/policy/guardrails/sandbox_entries.h"
#include "core/sandbox/files/denied_paths.h"
#include "core/sandbox/files/listed_folders.h"

#include <QDir>

#include <deque>

namespace toolsluice::sandbox {

QStringList entriesForExposedFiles(const Confinement& confinement) {
    constexpr qsizetype maxLookedAt = 5000;
    constexpr qsizetype maxFound = 50;
    // Packages bring keys for their own tests.
    static const QStringList skipped{"node_modules", ".git", ".venv", "venv", "site-packages", ".cache"};
    struct Place {
        QString path;
        QString entry;
    };
    PathFinder finder;
    DeniedPaths denied(confinement, policy::GuardrailKind::Files, finder);
    const ListedFolders listed(confinement);
    std::deque<Place> folders;
    for (const ListedFolders::Entry& entry : listed.entries()) {
        if (entry.state == ListedFolders::Entry::State::Found &&
            listed.accessTo(entry.place.path) != Access::None) {
            folders.push_back(
                {entry.place.path,
                 detect::escapedGlob(policy::parseSandboxFolder(entry.text).value_or(QString()))});
        }
    }
    QStringList found;
    for (qsizetype count = 0; !folders.empty() && count < maxLookedAt && found.size() < maxFound;
         folders.pop_front()) {
        const Place& folder = folders.front();
        for (const QFileInfo& file :
             QDir(folder.path)
                 .entryInfoList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot | QDir::NoSymLinks)) {
            if (++count > maxLookedAt || denied.denies(file.filePath())) {
                continue;
            }
            const Place place{file.filePath(),
                              QDir::cleanPath(folder.entry + '/' + detect::escapedGlob(file.fileName()))};
            if (denied.deniesToCalls(place.path)) {
                found << place.entry;
            } else if (file.isDir() && !skipped.contains(file.fileName())) {
                folders.push_back(place);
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

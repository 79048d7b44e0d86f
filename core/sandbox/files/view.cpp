#include "core/sandbox/files/view.h"

#include "core/sandbox/files/denied_paths.h"
#include "core/sandbox/files/listed_folders.h"

#include <QFileInfo>

#include <map>
#include <set>

namespace toolsluice::sandbox {

namespace {

using platform::Mount;

bool isWithinAny(const QString& path, const std::set<QString>& folders) {
    for (QString above = path; above.size() > 1; above = parentOf(above)) {
        if (folders.contains(above)) {
            return true;
        }
    }
    return folders.contains("/");
}

/// Gathers each path at which access may change, and then mounts those at which it does, from the top down.
class ViewBuilder {
public:
    ViewBuilder(const Confinement& confinement, const ViewRequest& request)
        : m_confinement(confinement), m_request(request), m_listed(confinement),
          m_hidden(confinement, policy::GuardrailKind::Files, m_finder),
          m_readOnly(confinement, policy::GuardrailKind::Writes, m_finder) {}

    View run() && {
        addPrivateMounts();
        gatherVisible();
        gatherProtected();
        for (const QString& path : m_points) {
            mountIfDifferent(path);
        }
        addWorkingFolder();
        blockLostWrites();
        addLinks();
        pinWayToCovers();
        reviewListed();
        reviewDenied(m_hidden, Access::Read, Gap::Kind::NotHidden);
        reviewDenied(m_readOnly, Access::Write, Gap::Kind::NotReadOnly);
        for (auto& [path, mount] : m_mounts) {
            m_view.mounts.push_back(std::move(mount));
        }
        m_view.watched.removeDuplicates();
        return std::move(m_view);
    }

private:
    void addPrivateMounts() {
        for (const auto& mounts : {platform::privateMounts(), m_request.ownMounts}) {
            for (const Mount& mount : mounts) {
                m_mounts[mount.path] = mount;
            }
        }
        const auto home = platform::followPath(m_confinement.home);
        if (home && home->path.size() > 1 && m_listed.accessTo(home->path) == Access::None) {
            m_mounts[home->path] = {Mount::Kind::Writable, home->path, m_confinement.privateFolder + "/home"};
            m_links.insert(m_links.end(), home->links.begin(), home->links.end());
        } else if (home) {
            addPoint(*home);
        }
    }

    void addPoint(const platform::FollowedPath& place) {
        m_points.insert(place.path);
        m_links.insert(m_links.end(), place.links.begin(), place.links.end());
    }

    void addNeeded(const QStringList& paths, std::set<QString>& group) {
        for (const QString& path : paths) {
            if (const auto place = platform::followPath(path); place && QFileInfo::exists(place->path)) {
                group.insert(place->path);
                addPoint(*place);
            }
        }
    }

    void gatherVisible() {
        for (const ListedFolders::Entry& entry : m_listed.entries()) {
            if (entry.state == ListedFolders::Entry::State::Found) {
                addPoint(entry.place);
            }
        }
        for (const QString& path : platform::systemPaths(m_request.sharesNetwork)) {
            addNeeded(path.contains('*') ? m_finder.find(parentOf(path), {fileNameOf(path)})
                                         : QStringList{path},
                      m_system);
        }
        const auto isTrusted = [this](const QString& path) {
            return !m_listed.passesUntrustedLink(
                platform::followPath(path).value_or(platform::FollowedPath()));
        };
        // A virtual environment in the project links to its interpreter, so a program's own links are
        // followed.
        addNeeded(m_request.runtime.programs, m_runtime);
        for (QStringList paths : m_request.runtime.files) {
            if (!paths.isEmpty() && isTrusted(paths.first())) {
                paths.removeIf(std::not_fn(isTrusted));
                addNeeded(paths, m_runtime);
            }
        }
    }

    /// Returns where it leads.
    QString protect(const QString& path) {
        const auto place = platform::followPath(path).value_or(platform::FollowedPath{path});
        m_points.insert(place.path);
        m_protected.insert(place.path);
        for (const platform::SymbolicLink& link : place.links) {
            m_protectedLinks.insert(link.path);
        }
        return place.path;
    }

    void gatherProtected() {
        for (const QString& path : m_confinement.ownFolders + platform::sessionPaths()) {
            m_ownFolders.insert(protect(path));
        }
        for (const QString& path : m_confinement.ownFiles) {
            m_ownFiles.insert(protect(path));
        }
        for (const DeniedPaths* denied : {&m_hidden, &m_readOnly}) {
            for (const DeniedPaths::Entry& entry : denied->entries()) {
                for (const QString& path :
                     entry.isUnbounded ? QStringList() : entry.matches + QStringList{entry.anchor}) {
                    protect(path);
                }
            }
        }
    }

    bool isHidden(const QString& path) { return isWithinAny(path, m_ownFolders) || m_hidden.denies(path); }

    Access wantedAt(const QString& path) {
        if (isHidden(path)) {
            // Nothing would start without the system's folders.
            return m_system.contains(path) && QFileInfo(path).isDir() ? Access::Read : Access::None;
        }
        const Access listed = m_listed.accessTo(path);
        if (listed == Access::Write && (m_ownFiles.contains(path) || m_readOnly.denies(path))) {
            return Access::Read;
        }
        const bool isShown = isWithinAny(path, m_runtime) || isWithinAny(path, m_system);
        return std::max(listed, isShown ? Access::Read : Access::None);
    }

    /// The nearest at or above `path`. Null if there is none.
    const Mount* mountAt(QString path) const {
        for (; path.size() > 1 && !m_mounts.contains(path); path = parentOf(path)) {
        }
        const auto found = m_mounts.find(path);
        return found == m_mounts.end() ? nullptr : &found->second;
    }

    /// To the real file, by the mounts so far.
    Access accessAt(const QString& path) const {
        const Mount* mount = mountAt(path);
        if (mount == nullptr || !mount->showsRealFiles()) {
            return Access::None;
        }
        return mount->kind == Mount::Kind::Writable ? Access::Write : Access::Read;
    }

    /// Of the private mounts, only one for temporary files gives way to the real folder.
    bool isReserved(const QString& path) const {
        const Mount* mount = mountAt(path);
        return effects::isWithin(path, platform::sandboxOwnFolder()) ||
               (mount != nullptr &&
                (mount->kind == Mount::Kind::Processes || mount->kind == Mount::Kind::Devices ||
                 (mount->path == path && mount->kind != Mount::Kind::Temporary)));
    }

    void mountIfDifferent(const QString& path) {
        const Access around = accessAt(path);
        const Access wanted = isReserved(path) ? around : wantedAt(path);
        if (wanted < around && m_protected.contains(path)) {
            m_view.watched << path;
        }
        if (wanted == Access::None && m_runtime.contains(path)) {
            addGap({Gap::Kind::HoldsRuntime, path});
        }
        const QFileInfo file(path);
        if (wanted == around || !file.exists()) {
            return;
        }
        constexpr std::array kinds{Mount::Kind::Hidden, Mount::Kind::ReadOnly, Mount::Kind::Writable};
        m_mounts[path] = {.kind = kinds.at(static_cast<std::size_t>(wanted)),
                          .path = path,
                          .isFolder = file.isDir(),
                          .isCover = wanted < around};
        if (m_runtime.contains(path) && !m_system.contains(path) && m_listed.accessTo(path) == Access::None) {
            m_view.runtime << path;
        }
        if (around == Access::Write && m_ownFiles.contains(path)) {
            addGap({Gap::Kind::OwnFileInReach, path});
        }
    }

    /// One that is out of reach is there all the same, but takes no writes, which would be lost unnoticed.
    void addWorkingFolder() {
        const QString folder = QFileInfo(m_request.workingFolder).canonicalFilePath();
        const Mount* around = mountAt(folder);
        m_view.workingFolder = folder;
        if (folder.size() <= 1 || (around != nullptr && around->path != folder && isReserved(folder)) ||
            (around != nullptr && around->kind == Mount::Kind::Hidden)) {
            m_view.workingFolder = "/";
        } else if (accessAt(folder) == Access::None && !m_mounts.contains(folder)) {
            m_mounts[folder] = {Mount::Kind::Empty, folder};
        }
    }

    /// The server would make these in its own home, where the user would never find what it wrote: a writable
    /// folder that is missing, and the journals of a database that is listed without its folder.
    void blockLostWrites() {
        QStringList paths;
        for (const ListedFolders::Entry& entry : m_listed.entries()) {
            const QString& path = entry.place.path;
            if (entry.access == Access::Write && entry.state == ListedFolders::Entry::State::Missing) {
                paths << path;
            } else if (isSingleFile(entry)) {
                paths << path + "-wal" << path + "-journal";
            }
        }
        for (const QString& path : paths) {
            if (!path.isEmpty() && accessAt(path) == Access::None && !isReserved(path) && !isHidden(path)) {
                m_mounts.try_emplace(path, Mount{Mount::Kind::Empty, path});
            }
        }
    }

    bool isSingleFile(const ListedFolders::Entry& entry) const {
        const auto mount = m_mounts.find(entry.place.path);
        return mount != m_mounts.end() && mount->second.kind == Mount::Kind::Writable &&
               !mount->second.isFolder;
    }

    void addLinks() {
        for (const platform::SymbolicLink& link : m_links) {
            if (accessAt(link.path) == Access::None && !isReserved(link.path)) {
                m_mounts[link.path] = {Mount::Kind::Link, link.path, link.target};
            }
        }
        for (const QString& path : m_protectedLinks) {
            if (accessAt(path) == Access::Write && isProtected(path)) {
                m_mounts[path] = {.kind = Mount::Kind::PinnedLink, .path = path, .isCover = true};
                m_view.watched << path;
            }
        }
    }

    /// Whether a link leads to, or above, something that must not be written.
    bool isProtected(const QString& link) {
        const QString target = QFileInfo(link).canonicalFilePath();
        return target.isEmpty() || std::ranges::any_of(m_protected, [&](const QString& path) {
                   return effects::isWithin(path, target) && wantedAt(path) != Access::Write;
               });
    }

    /// A cover moves with a folder above it that is renamed, and the next sandbox would then miss the file.
    /// A folder that is a mount cannot be renamed.
    void pinWayToCovers() {
        std::set<QString> folders;
        for (const auto& [path, mount] : m_mounts) {
            for (QString above = parentOf(path);
                 mount.isCover && !m_mounts.contains(above) && accessAt(above) == Access::Write;
                 above = parentOf(above)) {
                folders.insert(above);
            }
        }
        for (const QString& folder : folders) {
            m_mounts[folder] = {.kind = Mount::Kind::Writable, .path = folder, .isCover = true};
        }
    }

    void addGap(const Gap& gap) {
        if (std::ranges::count(m_view.gaps, gap) == 0) {
            m_view.gaps.push_back(gap);
        }
    }

    void reviewListed() {
        using enum ListedFolders::Entry::State;
        for (const ListedFolders::Entry& entry : m_listed.entries()) {
            const QString& path = entry.place.path;
            if (entry.state != Found) {
                addGap({entry.state == NoProject ? Gap::Kind::NoProject
                        : entry.state == Missing ? Gap::Kind::Missing
                                                 : Gap::Kind::BehindLink,
                        entry.text});
            } else if (accessAt(path) == Access::None && m_listed.accessTo(path) != Access::None) {
                addGap({Gap::Kind::Denied, entry.text});
            } else if (isSingleFile(entry)) {
                addGap({Gap::Kind::SingleFile, entry.text});
            }
            const bool isRoot = entry.state == Found
                                    ? m_mounts.contains(path) && !m_mounts.at(path).isCover
                                    : entry.state == Missing && accessAt(path) < entry.access;
            if (isRoot && !path.isEmpty()) {
                m_view.roots << path;
            }
        }
    }

    /// Whether anything at or below `folder` is listed for that access.
    bool isAnyListed(const QString& folder, Access access) const {
        return std::ranges::any_of(m_mounts, [&](const auto& each) {
            const QString& path = each.first;
            return std::min(m_listed.accessTo(path), accessAt(path)) >= access &&
                   effects::isWithin(path, folder);
        });
    }

    /// `stopped` is the access that the list is meant to stop.
    void reviewDenied(const DeniedPaths& denied, Access stopped, Gap::Kind ifUnbounded) {
        const bool hasAny = isAnyListed("/", stopped);
        for (const DeniedPaths::Entry& entry : denied.entries()) {
            if (entry.takesBack || entry.anchor.isEmpty()) {
                if (hasAny && !entry.takesBack) {
                    addGap({ifUnbounded, entry.text, entry.set});
                }
                continue;
            }
            const QString anchor = platform::resolvePath(entry.anchor).value_or(entry.anchor);
            const Access access = accessAt(anchor);
            if (entry.isUnbounded) {
                if (access >= stopped || isAnyListed(anchor, stopped)) {
                    addGap({ifUnbounded, entry.text, entry.set});
                }
                continue;
            }
            if (entry.hasWildcard && access >= stopped) {
                m_view.watched << anchor;
            }
            if (access == Access::Write && (entry.hasWildcard || entry.matches.isEmpty())) {
                addGap({Gap::Kind::CanBeCreated, entry.text, entry.set});
            }
        }
    }

    const Confinement& m_confinement;
    const ViewRequest& m_request;
    PathFinder m_finder;
    ListedFolders m_listed;
    DeniedPaths m_hidden;
    DeniedPaths m_readOnly;

    // No path in these has a link.
    std::set<QString> m_points;
    std::set<QString> m_system;
    std::set<QString> m_runtime;
    std::set<QString> m_protected;
    std::set<QString> m_ownFolders;
    std::set<QString> m_ownFiles;
    std::set<QString> m_protectedLinks;
    /// Those on the way to what is visible.
    std::vector<platform::SymbolicLink> m_links;
    /// In this order a folder comes before all that is in it.
    std::map<QString, Mount> m_mounts;
    View m_view;
};

} // namespace

bool View::shows(const QString& path) const {
    const auto nearest = std::find_if(mounts.rbegin(), mounts.rend(), [&](const Mount& mount) {
        return effects::isWithin(path, mount.path);
    });
    return nearest != mounts.rend() && nearest->showsRealFiles();
}

View viewFor(const Confinement& confinement, const ViewRequest& request) {
    return ViewBuilder(confinement, request).run();
}

} // namespace toolsluice::sandbox

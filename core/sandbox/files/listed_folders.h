#pragma once

#include "core/platform/followed_path.h"
#include "core/sandbox/confinement.h"

namespace toolsluice::sandbox {

/// More compares higher.
enum class Access { None, Read, Write };

/// The `read` and `write` lists of all layers, as they are on the disk now.
class ListedFolders {
public:
    struct Entry {
        enum class State { Found, NoProject, Missing, BehindLink };

        QString text;
        Access access = Access::Read;
        State state = State::Found;
        platform::FollowedPath place;
    };

    explicit ListedFolders(const Confinement& confinement);

    std::vector<Entry> entries() const;
    /// What all layers allow. `path` has no links.
    Access accessTo(const QString& path) const;
    /// Whether a link on the way may have come with the project, or have been made by the server.
    bool passesUntrustedLink(const platform::FollowedPath& place) const;

private:
    std::vector<std::vector<Entry>> m_layers;
    QStringList m_untrustedFolders;
};

} // namespace toolsluice::sandbox

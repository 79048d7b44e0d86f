#pragma once

#include <QString>

#include <optional>
#include <vector>

namespace toolsluice::platform {

struct SymbolicLink {
    /// It has no link before its last segment.
    QString path;
    /// As written in the link.
    QString target;
};

struct FollowedPath {
    QString path;
    /// Those on the way, in the order met.
    std::vector<SymbolicLink> links;
};

/// Where an absolute path leads on this machine, following symlinks (dangling ones too) and `..` in the order
/// that the system would. A name that is missing is also tried in its other Unicode form, as some servers do.
/// Its end need not exist. Nothing for a loop, or a folder that cannot be searched.
/// On Windows it also fills in short names, lists no links, and gives nothing for a dangling one.
std::optional<FollowedPath> followPath(const QString& absolutePath);
/// The end of that.
inline std::optional<QString> resolvePath(const QString& absolutePath) {
    const std::optional<FollowedPath> followed = followPath(absolutePath);
    return followed ? std::optional(followed->path) : std::nullopt;
}

} // namespace toolsluice::platform

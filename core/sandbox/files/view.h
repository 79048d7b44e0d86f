#pragma once

#include "core/platform/sandbox.h"
#include "core/sandbox/confinement.h"
#include "core/sandbox/files/runtime.h"

namespace toolsluice::sandbox {

/// Something that the policy says and the sandbox cannot do, as things are on the disk.
struct Gap {
    enum class Kind {
        /// About an entry of `read` or `write`, which is left out.
        NoProject,
        Missing,
        BehindLink,
        Denied,
        /// It is listed for writing, but without its folder.
        SingleFile,
        /// About an entry of `files.deny` or `writes.deny`.
        NotHidden,
        NotReadOnly,
        CanBeCreated,
        /// Something that the server runs from is denied.
        HoldsRuntime,
        /// A policy or a client's config lies in a folder that the server can write.
        OwnFileInReach,
    };

    Kind kind = Kind::Missing;
    /// The entry or the path.
    QString subject;
    /// The named set that the entry comes from, if one.
    QString set;

    bool operator==(const Gap&) const = default;
};

/// What a sandbox shows of the file system.
struct View {
    std::vector<platform::Mount> mounts;
    QString workingFolder;
    /// When one of these changes, the covers among the mounts may have to.
    QStringList watched;
    /// When one of these is made or replaced, only a new sandbox shows it.
    QStringList roots;
    /// What it shows beyond the system and the listed folders.
    QStringList runtime;
    std::vector<Gap> gaps;

    /// Whether the server finds the real file there. `path` has no links.
    bool shows(const QString& path) const;
};

struct ViewRequest {
    Runtime runtime;
    /// Where the server would start without a sandbox.
    QString workingFolder;
    /// Folders of ours that it gets besides its home.
    std::vector<platform::Mount> ownMounts;
    bool sharesNetwork = false;
};

/// Reads the disk, and changes nothing.
View viewFor(const Confinement& confinement, const ViewRequest& request);

} // namespace toolsluice::sandbox

#pragma once

#include "core/effects/arguments/member.h"
#include "core/effects/effect.h"

namespace toolsluice::effects {

/// What a whole call does with a repository, from which follows what it may reach without naming it.
struct RepositoryUse {
    bool namesRepository = false;
    /// A role names the repository, so the files beside it are in it and not on this disk.
    bool isAssigned = false;
    bool writesFile = false;
    bool namesChangedBranch = false;
    /// The first argument that would lead out of the repository as a part of a URL.
    std::optional<Effect> wayOut;

    /// The unclear branch and repository, if there are any.
    Effects doubts(const ToolName& tool) const;
};

/// Whether `text` leads upwards once a server has made it a part of a URL.
bool climbsOut(const QString& text);

/// Whether the server is sure to read this member of the arguments as the branch. A spare one must not pass
/// for it, since the server would then change its default branch.
bool isTheBranch(const Member& member, const ToolRoles& roles);

} // namespace toolsluice::effects

#include "core/effects/arguments/repository_use.h"

#include "core/effects/paths/file_locator.h"

#include <algorithm>

namespace toolsluice::effects {

Effects RepositoryUse::doubts(const ToolName& tool) const {
    const bool isOfGit = namesRepository || tool.has({u"git", u"branch", u"request", u"pr"});
    const bool changesBranch =
        (namesRepository && writesFile && !tool.has({u"comment", u"comments", u"review"})) ||
        (namesRepository && tool.endsWith(u"branch") && !tool.has({u"create"})) ||
        (isOfGit && tool.has({u"push"}));
    Effects effects;
    // A merge goes into the branch that its request, or the working folder, has.
    if (((isOfGit && tool.merges()) || (changesBranch && !namesChangedBranch)) && !tool.isRead()) {
        effects.push_back(
            {.kind = EffectKind::Branch, .unclear = "the call does not name the branch that it changes"});
    }
    if (namesRepository && wayOut) {
        effects.push_back(*wayOut);
    }
    return effects;
}

bool climbsOut(const QString& text) {
    return (text.contains('.') || text.contains('%')) &&
           readAsUrlPath("./" + text).section('/', 0, 0) == u"..";
}

bool isTheBranch(const Member& member, const ToolRoles& roles) {
    return member.assignment != nullptr ||
           (member.key == u"branch" &&
            std::ranges::find(roles, Role::Branch, &RoleAssignment::role) == roles.end());
}

} // namespace toolsluice::effects

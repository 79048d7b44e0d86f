#include "core/engine/stages/stage.h"

// The denials that no policy, approval or observe mode lifts.

namespace toolsluice::engine {

Result<Next> guardBlockAll(Case& current) {
    if (!current.snapshot.config->settings.blocksAll) {
        return Next::Continue;
    }
    return stopWith(current,
                    denialBy(builtin::blockAll, "The user has blocked all calls in Toolsluice. Stop, and "
                                                "ask the user before you try again."));
}

Result<Next> guardOwnFiles(Case& current) {
    EngineState& state = current.state;
    const auto& config = current.snapshot.config;
    if (std::exchange(state.configOfOwnFiles, config) != config) {
        state.ownFiles.emplace(state.storage.home(), *config, state.access.policyPath,
                               state.access.startingFolders);
    }
    const std::optional<QString> argument = state.ownFiles->findIn(*current.call.arguments);
    if (!argument) {
        return Next::Continue;
    }
    policy::Decision denial = denialBy(
        builtin::ownFiles, "An argument is a path to a policy, a client's config or Toolsluice's own "
                           "folder, which no call may touch. Ask the user to do this themselves.");
    denial.argument = *argument;
    return stopWith(current, denial);
}

Result<Next> withholdChangedTool(Case& current) {
    const Snapshot& snapshot = current.snapshot;
    // An enforced denial stands, so that the agent is not told that accepting the change would help.
    if (current.judgement.decision.verdict == policy::Verdict::Deny && !snapshot.observesUntil) {
        return Next::Continue;
    }
    const ListedTool& listed = current.call.listed;
    if (listed.checkFailure) {
        return stopWith(current,
                        denialBy(builtin::storeFailure, "This tool could not be checked for changes. " +
                                                            listed.checkFailure->message));
    }
    const QString& server = current.state.access.server;
    for (const store::ToolChange& change : listed.changes) {
        if (const auto reason = store::reasonToWithhold(*snapshot.config, server, change)) {
            const QString message =
                "This tool's definition has changed, and %1. It is withheld until the user accepts the "
                "change, "
                "in the Toolsluice app or with 'toolsluice server accept %2' in their own terminal.";
            return stopWith(current, denialBy(builtin::changedTool, message.arg(*reason, server)));
        }
    }
    return Next::Continue;
}

} // namespace toolsluice::engine

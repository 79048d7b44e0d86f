#pragma once

#include "core/sandbox/plan.h"

// What to list in a sandbox.
namespace toolsluice::sandbox {

/// What the server's tools take, and so which guardrails tell what it needs.
struct ToolNeeds {
    bool takesFiles = true;
    bool takesHosts = true;
};

/// From the folders and addresses that the command and its variables name, and those that guardrails allow.
/// It reads the disk.
policy::SandboxRules suggestedRules(const Command& command, const policy::Layers& layers, ToolNeeds needs,
                                    const QString& home);

/// The absolute paths that the command's arguments and variables name.
QStringList pathsNamedBy(const Command& command, const QString& home);

/// The entries that `hosts` lacks for such a connection to pass. `command` may tell a port that the refusal
/// does not.
QStringList entriesToAllow(const Refusal& refusal, const QStringList& hosts, const Command& command);

} // namespace toolsluice::sandbox

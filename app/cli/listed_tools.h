#pragma once

#include "app/cli/command.h"
#include "core/policy/eval/layers.h"
#include "core/policy/lint/known_server.h"
#include "core/risk/classify.h"
#include "core/tool/tool.h"

namespace toolsluice::cli {

struct ListedTools {
    std::vector<Tool> tools;
    risk::BadgeOverrides overrides;
};

/// The tools of SOURCE: those in the `--tools` file, or else those that the server lists when started.
/// With `--server`, the definitions are also remembered, changes that wait are mentioned on stderr, and the
/// badges that the user chose come along.
Result<ListedTools> listTools(const Invocation& invocation,
                              const std::vector<policy::Layer>& addedLayers = {});

/// For a command whose SOURCE is optional. Without one, nothing is known.
/// If `checked` has a sandbox, the server is started in it.
Result<policy::KnownServer> knownServerOf(const Invocation& invocation, const policy::Layers& checked);

} // namespace toolsluice::cli

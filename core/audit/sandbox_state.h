#pragma once

#include "core/audit/reach.h"
#include "core/mcp/upstream/source.h"
#include "core/policy/eval/layers.h"

namespace toolsluice::audit {

/// A worse one compares higher.
enum class SandboxState {
    On,
    /// It runs in Docker or the like.
    NotPossible,
    Off,
    /// It is on, but some client starts the server without the gateway.
    NotSeen,
    /// A policy asks for a sandbox that cannot be had.
    CannotStart,
};

/// Nothing for a server that is not started here.
std::optional<SandboxState> sandboxStateOf(const mcp::ServerSource& source, const policy::Layers& layers);
/// Why a server that asks for a sandbox cannot start. Whole sentences.
std::optional<QString> sandboxObstacleOf(const mcp::CommandSource& source);

Grade gradeOf(SandboxState state);
QString labelOf(SandboxState state);
QString meaningOf(SandboxState state);

} // namespace toolsluice::audit

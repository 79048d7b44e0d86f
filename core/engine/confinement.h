#pragma once

#include "core/sandbox/confinement.h"
#include "core/store/policies/layer_files.h"

// Finds the sandbox that a server must start in. Whatever starts a server gets its source from here.
namespace toolsluice::engine {

/// Who starts a server, and where.
struct Start {
    /// It need not be known.
    QString server;
    /// With none, as for a scan, the first of the server's and its grants' policies that has a sandbox
    /// applies.
    std::optional<QString> grant;
    /// Overrides the grant's policy and the server's.
    std::optional<QString> policyPath;
    /// Empty if it is not known.
    QString project;
    /// Variables of ours that the server gets, besides those that its entries are known to set.
    QStringList keptVariables;
    /// Those of a policy that is being checked against the server. They hold beside the stored ones.
    std::vector<policy::Layer> addedLayers;
};

/// `source`, with the sandbox that the policies in force give it.
mcp::ServerSource confined(mcp::ServerSource source, const store::Home& home, const Start& start,
                           const store::PolicyReader& read = store::loadCompiledPolicy);

/// For layers that need not be stored yet. At least one must have a sandbox.
sandbox::Confinement confinementOf(const policy::Layers& layers, const store::Home& home,
                                   const store::Config& config, const Start& start);

} // namespace toolsluice::engine

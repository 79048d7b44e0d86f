#pragma once

#include "core/policy/eval/layers.h"

namespace toolsluice::sandbox {

/// All that decides what one server's sandbox lets it reach.
struct Confinement {
    /// At least one has a sandbox. The server gets what all of those allow.
    policy::Layers layers;
    /// What `~` and `${project}` stand for. The project is empty if it is not known.
    QString home;
    QString project;
    /// Holds the server's own home, cache and packages.
    QString privateFolder;
    /// Toolsluice's, which are never seen.
    QStringList ownFolders;
    /// Those through which the server could loosen its limits. They are never written.
    QStringList ownFiles;
    /// Those of our variables that belong to the server's entry in a client's config.
    QStringList entryVariables;

    bool operator==(const Confinement&) const = default;
};

inline bool hasSandbox(const policy::Layers& layers) {
    return std::ranges::any_of(
        layers.all(), [](const policy::Layer& layer) { return layer.policy.policy().sandbox.has_value(); });
}

} // namespace toolsluice::sandbox

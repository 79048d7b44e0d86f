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
};

bool hasSandbox(const policy::Layers& layers);

/// Whether they differ only in what no sandbox depends on, such as the rules of a tool.
bool confineAlike(const Confinement& one, const Confinement& other);

} // namespace toolsluice::sandbox

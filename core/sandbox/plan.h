#pragma once

#include "core/sandbox/command.h"
#include "core/sandbox/files/view.h"
#include "core/sandbox/network/tunnel.h"

namespace toolsluice::sandbox {

/// One sandbox, worked out from the policy and the disk.
struct Plan {
    Confinement confinement;
    ViewRequest request;
    View view;
    /// What runs inside.
    platform::Launch launch;
    ProxySettings proxy;
    /// Without one, the network is the host's.
    std::optional<platform::OwnNetwork> network;
};

/// The plan for the server itself. It changes nothing on the disk.
Result<Plan> planFor(const Confinement& confinement, const Command& command);

/// What has to be downloaded before the server can start.
struct Download {
    QString name;
    /// Where it must end up.
    QString folder;
    /// The plan that downloads it into `scratch`/package, with none of the user's files or variables.
    std::function<Plan(const QString& scratch)> planIn;
};

/// Nothing if the server needs none, has it, or cannot be started anyway.
std::optional<Download> downloadFor(const Confinement& confinement, const Command& command);

} // namespace toolsluice::sandbox

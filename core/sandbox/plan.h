#pragma once

#include "core/sandbox/files/view.h"
#include "core/sandbox/network/tunnel.h"
#include "core/sandbox/packages/package.h"

namespace toolsluice::sandbox {

/// A server's command as its entry has it. The environment is only the entry's, and the folder may be empty.
using Command = platform::Launch;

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

    /// Whether a sandbox of the one can stand for the other.
    bool hasSameEffectAs(const Plan& other) const;
};

/// `env A=B PROGRAM` is PROGRAM with one more variable.
Command withoutEnvPrefix(Command command);

/// Why no sandbox can hold this command, whatever the system.
std::optional<QString> obstacleTo(const Command& command);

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

/// Holds each package that was downloaded for the server with this private folder.
QString packagesFolderIn(const QString& privateFolder);
/// Renames that folder, so that the next start downloads anew while a running server keeps its files. What
/// was set aside before is deleted.
Result<> setPackagesAside(const QString& privateFolder);

} // namespace toolsluice::sandbox

#pragma once

#include "core/platform/child_process.h"

#include <QMap>

#include <optional>

namespace toolsluice::sandbox {

/// What `npx` or `uvx` would download before it starts a server.
struct Package {
    /// As on the command line.
    QString name;
    /// For the same program: to download it and start nothing, and to start it with no network.
    QStringList fetchArguments;
    QStringList runArguments;
    /// Both steps get these. They say where packages come from.
    QMap<QString, QString> variables;
    /// Both steps get these too, each with a folder below the package's.
    QMap<QString, QString> folderVariables;
    /// Certificates that both steps read.
    QStringList files;
    /// Hosts.
    QStringList registries;
    /// The user's own proxy, where a file of settings names one.
    QString proxy;

    /// The name of its folder. It differs for whatever might be another download.
    QString key() const;
};

/// Nothing for any other program, or a package that is installed already. `server.program` is absolute, and
/// its environment is the one that it would have without a sandbox.
std::optional<Package> packageOf(const platform::Launch& server, const QString& home);

/// For `npx NAME` of a program that the project or npm has installed: that program's own launch. The registry
/// may have a stranger's package under the same name.
platform::Launch withoutNeedlessRunner(const platform::Launch& server, const QString& home);

/// The folders of the project's packages that `npx` would run.
QStringList projectPackagesOf(const platform::Launch& server);

} // namespace toolsluice::sandbox

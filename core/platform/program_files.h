#pragma once

#include "core/base/result.h"

#include <QProcessEnvironment>

#include <functional>
#include <optional>

// What findProgram() needs to know of each system.
namespace toolsluice::platform {

QStringList foldersOfSearchPath(const QString& searchPath);
/// Where package and version managers put programs. They need not exist.
QStringList commonInstallFolders(const QString& home, const QProcessEnvironment& environment);
/// The PATH that the user's shell has once it has read their profile. Empty if it does not say in time.
QString loginShellSearchPath(const QProcessEnvironment& environment);

/// The file that runs for `path`, or why none does.
Result<QString> programFileAt(const QString& path, const QProcessEnvironment& environment);

using ProgramLookup = std::function<std::optional<QString>(const QString& name)>;

/// See FoundProgram::starter.
QStringList starterOf(const QString& file, const QProcessEnvironment& environment, const ProgramLookup& find);

} // namespace toolsluice::platform

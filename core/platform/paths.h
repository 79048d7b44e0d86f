#pragma once

#include "core/base/result.h"

#include <array>

class QProcessEnvironment;

// Where this system keeps things, and how it compares paths.
namespace toolsluice::platform {

constexpr QLatin1String homeVariable("HOME");
constexpr QLatin1String searchPathVariable("PATH");

/// The home folder of the user whose environment this is, or nothing.
QString homeFolderOf(const QProcessEnvironment& environment);

/// Where that user's apps keep their settings.
QString appConfigFolderOf(const QProcessEnvironment& environment);

/// Our own folders. Not from QStandardPaths: it follows variables that MCP clients strip from their children.
QString defaultConfigFolder();
QString defaultDataFolder();

/// Where an organisation puts the policy that holds for every user of this computer.
QString managedPolicyPath();

enum class OwnProgram { Commands, Desktop, Keychain, Sandbox };

inline constexpr std::array ownPrograms{OwnProgram::Commands, OwnProgram::Desktop, OwnProgram::Keychain,
                                        OwnProgram::Sandbox};

/// Our programs are installed side by side.
QString pathOf(OwnProgram program);

/// The result is equal for two paths that this system's default file system treats as one.
QString comparablePath(const QString& path);

} // namespace toolsluice::platform

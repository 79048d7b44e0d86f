#pragma once

#include "core/base/result.h"
#include "core/platform/this_system.h"

#include <QStringList>

#include <array>

class QProcessEnvironment;

// Where this system keeps things.
namespace toolsluice::platform {

constexpr QLatin1String homeVariable(thisSystem == System::Windows ? "USERPROFILE" : "HOME");
constexpr QLatin1String searchPathVariable("PATH");

/// The variables from which our own folders follow.
inline QStringList folderVariables() {
    return thisSystem == System::Windows ? QStringList{homeVariable, "APPDATA", "LOCALAPPDATA"}
                                         : QStringList{homeVariable};
}

/// Ours. Not QDir::homePath(), which on Windows ignores the variable that servers and clients follow.
QString homeFolder();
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

} // namespace toolsluice::platform

#include "core/base/windows/win32.h"
#include "core/platform/paths.h"

#include <QDir>
#include <QProcessEnvironment>

#include <shlobj.h>

namespace toolsluice::platform {

namespace {

QString knownFolder(const KNOWNFOLDERID& id) {
    wchar_t* path = nullptr;
    SHGetKnownFolderPath(id, KF_FLAG_DONT_VERIFY, nullptr, &path);
    const std::unique_ptr<void, decltype(&CoTaskMemFree)> owned(path, CoTaskMemFree);
    return QDir::cleanPath(QString::fromWCharArray(path));
}

/// A client may strip the variable, which is normally just a copy of the known folder.
QString folderIn(const char* variable, const KNOWNFOLDERID& id) {
    const QString folder = qEnvironmentVariable(variable);
    return folder.isEmpty() ? knownFolder(id) : QDir::cleanPath(folder);
}

} // namespace

QString appConfigFolderOf(const QProcessEnvironment& environment) {
    return QDir::fromNativeSeparators(environment.value("APPDATA"));
}

QString defaultConfigFolder() {
    return folderIn("APPDATA", FOLDERID_RoamingAppData) + "/Toolsluice";
}

QString defaultDataFolder() {
    // The log must not roam from one computer to another.
    return folderIn("LOCALAPPDATA", FOLDERID_LocalAppData) + "/Toolsluice";
}

QString managedPolicyPath() {
    // Any user could make a file in ProgramData.
    return knownFolder(FOLDERID_ProgramFiles) + "/Toolsluice/policy.json";
}

} // namespace toolsluice::platform

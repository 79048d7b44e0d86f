#include "core/sandbox/packages/package_folders.h"

#include <QDir>

namespace toolsluice::sandbox {

QString packagesFolderIn(const QString& privateFolder) {
    return privateFolder + "/packages";
}

Result<> setPackagesAside(const QString& privateFolder) {
    const QString folder = packagesFolderIn(privateFolder);
    const QString aside = folder + ".old";
    if (!QDir(aside).removeRecursively() || !QDir().rename(folder, aside)) {
        return failure(QString("Cannot move %1 to %2.").arg(folder, aside));
    }
    return {};
}

} // namespace toolsluice::sandbox

#include "core/base/file_access.h"

#include <QFile>

namespace toolsluice {

bool restrictToOwner(QFileDevice& openFile) {
    return openFile.setPermissions(QFile::ReadOwner | QFile::WriteOwner);
}

bool restrictToOwner(const QString& path) {
    return QFile::setPermissions(path, QFile::ReadOwner | QFile::WriteOwner);
}

// Here QSaveFile does so itself.
bool keepAccess(QSaveFile& /*file*/) {
    return true;
}

} // namespace toolsluice

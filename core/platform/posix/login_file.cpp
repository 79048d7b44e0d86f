#include "core/platform/posix/login_file.h"

#include "core/base/files.h"

#include <QDir>

namespace toolsluice::platform {

Result<> writeLoginFile(const QString& path, QByteArrayView content) {
    const QString folder = QFileInfo(path).path();
    if (!QDir().mkpath(folder)) {
        return failure(QString("Cannot make the folder %1.").arg(folder));
    }
    return writeFileAtomically(path, content, NewFileAccess::Usual);
}

Result<> removeLoginFile(const QString& path) {
    if (QFile file(path); file.exists() && !file.remove()) {
        return failure(QString("Cannot remove %1: %2.").arg(path, file.errorString()));
    }
    return {};
}

} // namespace toolsluice::platform

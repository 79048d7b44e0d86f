#include "core/platform/private_folder.h"

#include <QCryptographicHash>
#include <QFile>
#include <QFileInfo>

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

namespace toolsluice::platform {

namespace {

/// The shortest sun_path holds 104 bytes, and QLocalServer first binds in a subfolder of its own.
constexpr qsizetype maxSocketPathBytes = 90;

Result<> checkOnlyOurs(const QString& folder) {
    struct stat status {};
    if (::lstat(QFile::encodeName(folder).constData(), &status) != 0 || !S_ISDIR(status.st_mode) ||
        status.st_uid != ::geteuid() || (status.st_mode & (S_IRWXG | S_IRWXO)) != 0) {
        return failure(QString("Cannot use %1: it is not a folder that only you can open.").arg(folder));
    }
    return {};
}

} // namespace

Result<> makePrivateFolder(const QString& path) {
    const QFileInfo folder(path);
    if (folder.isDir()) {
        return {};
    }
    if (Result<> parent = makePrivateFolder(folder.absolutePath()); !parent) {
        return parent;
    }
    if (::mkdir(QFile::encodeName(path).constData(), S_IRWXU) == 0) {
        return {};
    }
    const QString cause = errno == EEXIST ? "a file has that name" : qt_error_string(errno);
    if (QFileInfo(path).isDir()) {
        return {};
    }
    return failure(QString("Cannot make the folder %1: %2.").arg(path, cause));
}

Result<QString> localSocketFor(const QString& folder) {
    // The path is made canonical, so that every path to the folder leads to one socket.
    const QString beside = QFileInfo(folder).canonicalFilePath() + "/app.sock";
    const QByteArray nativePath = QFile::encodeName(beside);
    if (nativePath.size() <= maxSocketPathBytes) {
        return beside;
    }
    // $TMPDIR is not used, since MCP clients strip it from their children.
    const QByteArray hash =
        QCryptographicHash::hash(nativePath, QCryptographicHash::Sha256).toHex().first(16);
    const QString shorter = QString("/tmp/toolsluice-%1-%2").arg(QString::number(::geteuid()), hash);
    return makePrivateFolder(shorter).and_then([&] { return checkOnlyOurs(shorter); }).map([&] {
        return QString(shorter + "/app.sock");
    });
}

} // namespace toolsluice::platform

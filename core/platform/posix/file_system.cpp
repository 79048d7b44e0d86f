#include "core/platform/file_system.h"

#include "core/base/text.h"

#include <QCryptographicHash>
#include <QDeadlineTimer>
#include <QFile>
#include <QFileInfo>
#include <QThread>

#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>

namespace toolsluice::platform {

namespace {

Instant instantOf(const timespec& time) {
    return Instant(std::chrono::seconds(time.tv_sec) +
                   std::chrono::duration_cast<Duration>(std::chrono::nanoseconds(time.tv_nsec)));
}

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

FileStatus fileStatus(const QString& path) {
    struct stat status {};
    if (::stat(QFile::encodeName(path).constData(), &status) != 0) {
        return {.kind = errno == ENOENT ? FileStatus::Kind::Missing : FileStatus::Kind::Unreachable};
    }
    if (S_ISFIFO(status.st_mode)) {
        return {.kind = FileStatus::Kind::Pipe};
    }
#ifdef Q_OS_MACOS
    const timespec& modified = status.st_mtimespec;
    const timespec& changed = status.st_ctimespec;
#else
    const timespec& modified = status.st_mtim;
    const timespec& changed = status.st_ctim;
#endif
    return {.kind = FileStatus::Kind::Present,
            .identity = {static_cast<quint64>(status.st_dev), static_cast<quint64>(status.st_ino)},
            .size = status.st_size,
            .modified = instantOf(modified),
            .changed = instantOf(changed)};
}

bool isAbsent(const QString& path) {
    struct stat status {};
    return ::lstat(QFile::encodeName(path).constData(), &status) != 0 &&
           (errno == ENOENT || errno == ENOTDIR);
}

QStringList listFolder(const QString& path, qsizetype maxCount) {
    namespace fs = std::filesystem;
    QStringList names;
    std::error_code error;
    for (fs::directory_iterator entry(path.toStdString(), error);
         !error && entry != fs::directory_iterator() && names.size() < maxCount; entry.increment(error)) {
        names << toQString(entry->path().filename().string());
    }
    return names;
}

Result<> lockExclusively(QFile& file, std::chrono::seconds timeout) {
    if (!file.open(QIODevice::ReadWrite, QFile::ReadOwner | QFile::WriteOwner)) {
        return failure(QString("Cannot write %1: %2.").arg(file.fileName(), file.errorString()));
    }
    const QDeadlineTimer deadline(timeout);
    while (::flock(file.handle(), LOCK_EX | LOCK_NB) != 0) {
        if ((errno != EWOULDBLOCK && errno != EINTR) || deadline.hasExpired()) {
            const QString cause = errno == EWOULDBLOCK ? "another process holds it" : qt_error_string(errno);
            return failure(QString("Cannot lock %1: %2.").arg(file.fileName(), cause));
        }
        QThread::msleep(2);
    }
    return {};
}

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

QString localServerName(const QString& socketPath) {
    return socketPath;
}

// Only our user can make a socket in that folder.
bool isOurLocalServer(qintptr /*socket*/) {
    return true;
}

} // namespace toolsluice::platform

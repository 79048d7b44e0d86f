#include "core/platform/file_status.h"

#include <sys/stat.h>

#include <cerrno>

namespace toolsluice::platform {

namespace {

Instant instantOf(const timespec& time) {
    return Instant(std::chrono::seconds(time.tv_sec) +
                   std::chrono::duration_cast<Duration>(std::chrono::nanoseconds(time.tv_nsec)));
}

} // namespace

FileStatus fileStatus(const QByteArray& nativePath) {
    struct stat status {};
    if (::stat(nativePath.constData(), &status) != 0) {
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

} // namespace toolsluice::platform

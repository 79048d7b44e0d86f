#include "core/platform/linux/mount_points.h"

#include "core/platform/posix/descriptor.h"

#include <QFile>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstring>

namespace toolsluice::platform {

namespace {

/// Takes away what stands at `name`, unless it is of that type. A folder goes only if it is empty.
bool clearUnless(int folder, const char* name, mode_t type) {
    struct stat status {};
    return ::fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) < 0 || (status.st_mode & S_IFMT) == type ||
           ::unlinkat(folder, name, S_ISDIR(status.st_mode) ? AT_REMOVEDIR : 0) == 0;
}

bool makeLink(int folder, const char* name, const QByteArray& target) {
    std::array<char, PATH_MAX> present{};
    const ssize_t length = ::readlinkat(folder, name, present.data(), present.size());
    if (length >= 0 && QByteArrayView(present.data(), length) == target) {
        return true;
    }
    return clearUnless(folder, name, 0) &&
           (::symlinkat(target.constData(), folder, name) == 0 || errno == EEXIST);
}

/// It gets no permissions. It stays when its mount is no longer listed, and must then take no writes.
bool makeLeaf(int folder, const char* name, mode_t type) {
    return clearUnless(folder, name, type) &&
           ((type == S_IFDIR ? ::mkdirat(folder, name, 0) : ::mknodat(folder, name, type, 0)) == 0 ||
            errno == EEXIST);
}

Descriptor enterFolder(int folder, const char* name) {
    if (!makeLeaf(folder, name, S_IFDIR) || ::fchmodat(folder, name, S_IRWXU, AT_SYMLINK_NOFOLLOW) < 0) {
        return {};
    }
    return Descriptor(::openat(folder, name, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

} // namespace

Result<> makeMountPoint(const QString& folder, const QString& relativePath, const Mount& mount) {
    QByteArrayList names = QFile::encodeName(relativePath).split('/');
    const QByteArray leaf = names.takeLast();
    Descriptor parent = enterFolder(AT_FDCWD, QFile::encodeName(folder).constData());
    for (auto name = names.cbegin(); name != names.cend() && parent.isOpen(); ++name) {
        parent = enterFolder(parent.number(), name->constData());
    }
    const bool isMade =
        parent.isOpen() &&
        (mount.kind == Mount::Kind::Link
             ? makeLink(parent.number(), leaf.constData(), QFile::encodeName(mount.source))
             : makeLeaf(parent.number(), leaf.constData(), mount.isFolder ? S_IFDIR : S_IFREG));
    if (!isMade) {
        const QString cause = qt_error_string(errno);
        return failure(QString("Cannot make room for %1 in the server's own home, %2 (%3).")
                           .arg(mount.path, folder, cause));
    }
    return {};
}

} // namespace toolsluice::platform

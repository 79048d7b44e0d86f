#include "app/sandbox/steps.h"

#include <fcntl.h>
#include <linux/nsfs.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

namespace toolsluice::helper {

namespace {

/// Unlike mount(), this can put a link on itself.
void bindOnto(const char* path, const char* source, std::uint64_t attributes) {
    const std::string what = std::string("cannot cover ") + path;
    const int tree =
        checked(::open_tree(AT_FDCWD, source,
                            OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_RECURSIVE | AT_SYMLINK_NOFOLLOW),
                what);
    mount_attr settings{.attr_set = attributes};
    checked(::mount_setattr(tree, "", AT_EMPTY_PATH | AT_RECURSIVE, &settings, sizeof settings), what);
    checked(::move_mount(tree, "", AT_FDCWD, path, MOVE_MOUNT_F_EMPTY_PATH), what);
    ::close(tree);
}

void renewCover(platform::CoverKind kind, const char* path) {
    struct statx status {};
    if (::statx(AT_FDCWD, path, AT_SYMLINK_NOFOLLOW, STATX_TYPE, &status) < 0 ||
        (status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0) {
        return;
    }
    if (kind != platform::CoverKind::Hidden) {
        bindOnto(path, path, kind == platform::CoverKind::ReadOnly ? MOUNT_ATTR_RDONLY : 0);
    } else if (S_ISDIR(status.stx_mode)) {
        checked(::mount("tmpfs", path, "tmpfs", MS_RDONLY | MS_NOSUID | MS_NODEV, "mode=0111"),
                std::string("cannot cover ") + path);
    } else {
        // A device that may not be opened fails every read and write.
        bindOnto(path, "/dev/null", MOUNT_ATTR_RDONLY | MOUNT_ATTR_NODEV);
    }
}

} // namespace

void renewCovers(int mountNamespace, std::span<char* const> covers) {
    const int owner = checked(::ioctl(mountNamespace, NS_GET_USERNS), "cannot find the sandbox");
    checked(::setns(owner, CLONE_NEWUSER), "cannot enter the sandbox");
    checked(::setns(mountNamespace, CLONE_NEWNS), "cannot enter the sandbox");
    for (const char* cover : covers) {
        if (*cover != '\0') {
            renewCover(static_cast<platform::CoverKind>(*cover), cover + 1);
        }
    }
}

} // namespace toolsluice::helper

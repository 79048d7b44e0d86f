#include "core/platform/linux/bubblewrap.h"

#include "core/platform/linux/mount_points.h"
#include "core/platform/paths.h"

#include <QFile>
#include <QFileInfo>

#include <algorithm>

namespace toolsluice::platform {

namespace {

QStringList optionsFor(const Mount& mount) {
    const QString& source = mount.source.isEmpty() ? mount.path : mount.source;
    switch (mount.kind) {
    case Mount::Kind::ReadOnly:
        return {"--ro-bind", source, mount.path};
    case Mount::Kind::Writable:
        return {"--bind", source, mount.path};
    case Mount::Kind::Temporary:
    case Mount::Kind::Empty:
        return {"--tmpfs", mount.path};
    case Mount::Kind::Hidden:
        // Devices cannot be opened on such a mount, so a read fails and does not find an empty file.
        return mount.isFolder ? QStringList{"--perms", "0111", "--tmpfs", mount.path}
                              : QStringList{"--ro-bind", "/dev/null", mount.path};
    case Mount::Kind::Link:
        return {"--symlink", mount.source, mount.path};
    case Mount::Kind::Processes:
        return {"--proc", mount.path};
    case Mount::Kind::Devices:
        return {"--dev", mount.path};
    case Mount::Kind::PinnedLink:
        break;
    }
    return {};
}

const Mount* mountAround(const std::vector<Mount>& mounts, const Mount& inner) {
    const auto found = std::find_if(mounts.rbegin(), mounts.rend(), [&](const Mount& each) {
        return inner.path.startsWith(each.path + '/');
    });
    return found == mounts.rend() ? nullptr : &*found;
}

bool kernelSettingIs(const QString& name, QByteArrayView value) {
    QFile file("/proc/sys/" + QString(name).replace('.', '/'));
    return file.open(QIODevice::ReadOnly) && file.readLine().trimmed() == value;
}

} // namespace

Result<QString> findBubblewrap() {
    for (const QString folder : {"/usr/bin", "/bin", "/usr/local/bin", "/run/current-system/sw/bin"}) {
        if (const QFileInfo file(folder + "/bwrap"); file.isFile() && file.isExecutable()) {
            return file.filePath();
        }
    }
    return failure("The sandbox needs bubblewrap, which is not installed. Install it, as with "
                   "'sudo apt install bubblewrap'.");
}

Result<> checkSandboxPrograms() {
    if (const QString helper = pathOf(OwnProgram::Sandbox); !QFileInfo(helper).isExecutable()) {
        return failure(
            QString("The sandbox needs %1, which is missing. Install Toolsluice again.").arg(helper));
    }
    return findBubblewrap().map([](const QString&) {});
}

QString helperInSandbox() {
    return sandboxOwnFolder() + "/start";
}

Result<QStringList> bubblewrapOptions(const SandboxLayout& layout, const Launch& server) {
    // The child has a session of its own already, and so no terminal to type into.
    QStringList options{
        "--unshare-user",       "--disable-userns", "--unshare-pid", "--unshare-ipc",     "--unshare-uts",
        "--unshare-cgroup-try", "--cap-drop",       "ALL",           "--die-with-parent", "--clearenv"};
    for (const QString& name : server.environment.keys()) {
        options << "--setenv" << name << server.environment.value(name);
    }
    QStringList sealed;
    for (const Mount& mount : layout.mounts) {
        const Mount* around = mountAround(layout.mounts, mount);
        const bool isInOurs = around != nullptr && around->isOwnFolder();
        const Result<> made =
            isInOurs ? makeMountPoint(around->source, mount.path.sliced(around->path.size() + 1), mount)
                     : Result<>();
        if (!made) {
            return failure(made.error());
        }
        options += isInOurs && mount.kind == Mount::Kind::Link ? QStringList() : optionsFor(mount);
        if (mount.kind == Mount::Kind::Empty || (mount.kind == Mount::Kind::Hidden && mount.isFolder)) {
            sealed << "--remount-ro" << mount.path;
        }
    }
    if (layout.mounts.empty() || layout.mounts.front().path != u"/") {
        sealed << "--remount-ro"
               << "/";
    }
    return options << "--ro-bind" << pathOf(OwnProgram::Sandbox) << helperInSandbox() << sealed << "--chdir"
                   << server.folder;
}

QString adviceOnNamespaces() {
    if (kernelSettingIs("user.max_user_namespaces", "0")) {
        return "Allow them with 'sudo sysctl user.max_user_namespaces=15000'.";
    }
    if (kernelSettingIs("kernel.unprivileged_userns_clone", "0")) {
        return "Allow them with 'sudo sysctl kernel.unprivileged_userns_clone=1'.";
    }
    if (kernelSettingIs("kernel.apparmor_restrict_unprivileged_userns", "1")) {
        return QString("AppArmor allows them only to programs with a profile. Toolsluice's .deb installs "
                       "one; the manual's page on the sandbox shows how to add one for %1.")
            .arg(pathOf(OwnProgram::Sandbox));
    }
    return "In a container or in another sandbox, allow them in its settings. Otherwise check "
           "'sysctl user.max_user_namespaces'.";
}

} // namespace toolsluice::platform

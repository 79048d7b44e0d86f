#include "core/platform/file_system.h"

#include "core/base/windows/win32.h"
#include "core/platform/followed_path.h"
#include "core/platform/windows/shares.h"

#include <QCryptographicHash>
#include <QDeadlineTimer>
#include <QDirIterator>
#include <QThread>

#include <aclapi.h>
#include <io.h>

namespace toolsluice::platform {

namespace {

/// Windows counts tenths of a microsecond since 1601.
Instant instantOf(LARGE_INTEGER time) {
    constexpr qint64 ticksUntil1970 = 116'444'736'000'000'000;
    return Instant(std::chrono::microseconds((time.QuadPart - ticksUntil1970) / 10));
}

bool isNotFound(DWORD error) {
    return error == ERROR_FILE_NOT_FOUND || error == ERROR_PATH_NOT_FOUND;
}

/// Qt and the C library hand a handle out as a number.
HANDLE handleOf(qintptr number) {
    return reinterpret_cast<HANDLE>(number); // NOLINT(performance-no-int-to-ptr)
}

} // namespace

FileStatus fileStatus(const QString& path) {
    const win32::Handle file = win32::openShared(path, FILE_READ_ATTRIBUTES);
    if (!file.isOpen()) {
        return {.kind =
                    isNotFound(GetLastError()) ? FileStatus::Kind::Missing : FileStatus::Kind::Unreachable};
    }
    if (GetFileType(file.get()) == FILE_TYPE_PIPE) {
        return {.kind = FileStatus::Kind::Pipe};
    }
    BY_HANDLE_FILE_INFORMATION facts{};
    FILE_BASIC_INFO times{};
    if (GetFileInformationByHandle(file.get(), &facts) == 0 ||
        GetFileInformationByHandleEx(file.get(), FileBasicInfo, &times, sizeof(times)) == 0) {
        return {.kind = FileStatus::Kind::Unreachable};
    }
    return {
        .kind = FileStatus::Kind::Present,
        .identity = {facts.dwVolumeSerialNumber, quint64(facts.nFileIndexHigh) << 32 | facts.nFileIndexLow},
        .size = qint64(facts.nFileSizeHigh) << 32 | facts.nFileSizeLow,
        .modified = instantOf(times.LastWriteTime),
        .changed = instantOf(times.ChangeTime)};
}

bool isAbsent(const QString& path) {
    const std::wstring native = win32::nativePath(path);
    return GetFileAttributesW(native.c_str()) == INVALID_FILE_ATTRIBUTES && isNotFound(GetLastError());
}

QStringList listFolder(const QString& path, qsizetype maxCount) {
    QStringList names;
    if (isOnShare(path)) {
        return names;
    }
    // "C:" alone would be that drive's working folder.
    QDirIterator entries(path + '/', QDir::AllEntries | QDir::Hidden | QDir::System | QDir::NoDotAndDotDot);
    while (names.size() < maxCount && entries.hasNext()) {
        names << entries.nextFileInfo().fileName();
    }
    return names;
}

Result<> lockExclusively(QFile& file, std::chrono::seconds timeout) {
    if (!file.open(QIODevice::ReadWrite)) {
        return failure(QString("Cannot write %1: %2.").arg(file.fileName(), file.errorString()));
    }
    const QDeadlineTimer deadline(timeout);
    // A lock keeps readers out too, so it is on a byte far past the end.
    OVERLAPPED place{};
    place.OffsetHigh = 1;
    while (LockFileEx(handleOf(_get_osfhandle(file.handle())),
                      LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &place) == 0) {
        if (const DWORD error = GetLastError(); error != ERROR_LOCK_VIOLATION || deadline.hasExpired()) {
            const QString cause =
                error == ERROR_LOCK_VIOLATION ? "another process holds it" : win32::errorText(error);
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
    // A drive that does not exist is its own parent.
    if (Result<> parent = folder.absolutePath() == folder.absoluteFilePath()
                              ? Result<>()
                              : makePrivateFolder(folder.absolutePath());
        !parent) {
        return parent;
    }
    const win32::LocalMemory security = win32::ownerOnlySecurity();
    SECURITY_ATTRIBUTES attributes{.nLength = sizeof(attributes), .lpSecurityDescriptor = security.get()};
    const std::wstring native = win32::nativePath(path);
    if (security && CreateDirectoryW(native.c_str(), &attributes) != 0) {
        return {};
    }
    const QString cause =
        GetLastError() == ERROR_ALREADY_EXISTS ? "a file has that name" : win32::errorText();
    if (QFileInfo(path).isDir()) {
        return {};
    }
    return failure(QString("Cannot make the folder %1: %2.").arg(path, cause));
}

Result<QString> localSocketFor(const QString& folder) {
    // Every path to the folder must lead to one pipe.
    return resolvePath(folder).value_or(folder) + "/app.sock";
}

QString localServerName(const QString& socketPath) {
    const QString identity = win32::currentUser() + socketPath.toCaseFolded();
    return "toolsluice-" +
           QCryptographicHash::hash(identity.toUtf8(), QCryptographicHash::Sha256).toHex().first(32);
}

bool isOurLocalServer(qintptr socket) {
    PSID owner = nullptr;
    PSECURITY_DESCRIPTOR found = nullptr;
    const DWORD error = GetSecurityInfo(handleOf(socket), SE_KERNEL_OBJECT, OWNER_SECURITY_INFORMATION,
                                        &owner, nullptr, nullptr, nullptr, &found);
    const win32::LocalMemory security(found, LocalFree);
    return error == ERROR_SUCCESS && owner != nullptr && win32::textOf(owner) == win32::currentUser();
}

} // namespace toolsluice::platform

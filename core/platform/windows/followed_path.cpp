#include "core/platform/followed_path.h"

#include "core/base/windows/win32.h"
#include "core/platform/windows/shares.h"

#include <QDir>
#include <QSysInfo>

namespace toolsluice::platform {

namespace {

/// With links and junctions followed, and long names in their own letter case.
std::optional<QString> finalPathOf(const QString& path) {
    const win32::Handle file = win32::openShared(path, 0);
    constexpr DWORD maxLength = 32'768;
    std::wstring name(maxLength, L'\0');
    if (GetFinalPathNameByHandleW(file.get(), name.data(), maxLength, 0) == 0) {
        return std::nullopt;
    }
    const QString found = QString::fromWCharArray(name.c_str()).replace('\\', '/');
    return found.startsWith(u"//?/UNC/") ? '/' + found.sliced(7) : found.sliced(4);
}

} // namespace

std::optional<FollowedPath> followPath(const QString& absolutePath) {
    const QString path = QDir::cleanPath(absolutePath + '/');
    if (isOnShare(path)) {
        // A share of this computer is a second name for one of its folders.
        const QString host = path.section('/', 2, 2).section('.', 0, 0);
        return host.compare(QSysInfo::machineHostName().section('.', 0, 0), Qt::CaseInsensitive) == 0
                   ? std::nullopt
                   : std::optional(FollowedPath{path});
    }
    // Nothing is below what is missing, which keeps the time linear in a path's length.
    QString present;
    for (const QStringView step : QStringView(path).split('/', Qt::SkipEmptyParts)) {
        // A drive needs a slash after it, and a file must have none.
        const QString next =
            present.isEmpty() ? step.toString() + '/' : QDir::cleanPath(present + '/' + step.toString());
        if (GetFileAttributesW(win32::nativePath(next).c_str()) == INVALID_FILE_ATTRIBUTES) {
            if (GetLastError() == ERROR_ACCESS_DENIED) {
                return std::nullopt;
            }
            break;
        }
        present = next;
    }
    // A dangling link is present, and cannot be opened.
    const std::optional<QString> found = present.isEmpty() ? QString() : finalPathOf(present);
    if (!found) {
        return std::nullopt;
    }
    return FollowedPath{present.isEmpty() ? path : QDir::cleanPath(*found + '/' + path.mid(present.size()))};
}

} // namespace toolsluice::platform

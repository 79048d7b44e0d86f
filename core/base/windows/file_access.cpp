#include "core/base/file_access.h"

#include "core/base/windows/win32.h"

#include <QSaveFile>

#include <aclapi.h>
#include <io.h>

namespace toolsluice {

namespace {

constexpr DWORD accessListRights = READ_CONTROL | WRITE_DAC;

bool setAccessList(const win32::Handle& file, const win32::LocalMemory& security) {
    BOOL isPresent = FALSE;
    BOOL isDefault = FALSE;
    PACL list = nullptr;
    if (!security || GetSecurityDescriptorDacl(security.get(), &isPresent, &list, &isDefault) == 0) {
        return false;
    }
    const DWORD error = SetSecurityInfo(file.get(), SE_FILE_OBJECT,
                                        DACL_SECURITY_INFORMATION | PROTECTED_DACL_SECURITY_INFORMATION,
                                        nullptr, nullptr, list, nullptr);
    // A FAT disk has no such lists.
    return error == ERROR_SUCCESS || error == ERROR_NOT_SUPPORTED;
}

/// Qt's handle has no right to change the list.
win32::Handle reopened(QFileDevice& file) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the C library returns a handle as a number.
    return win32::Handle(ReOpenFile(reinterpret_cast<HANDLE>(_get_osfhandle(file.handle())), accessListRights,
                                    FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, 0));
}

} // namespace

bool restrictToOwner(QFileDevice& openFile) {
    return setAccessList(reopened(openFile), win32::ownerOnlySecurity());
}

bool restrictToOwner(const QString& path) {
    return setAccessList(win32::openShared(path, accessListRights), win32::ownerOnlySecurity());
}

bool keepAccess(QSaveFile& file) {
    PSECURITY_DESCRIPTOR found = nullptr;
    GetSecurityInfo(win32::openShared(file.fileName(), READ_CONTROL).get(), SE_FILE_OBJECT,
                    DACL_SECURITY_INFORMATION, nullptr, nullptr, nullptr, nullptr, &found);
    const win32::LocalMemory security(found, LocalFree);
    SECURITY_DESCRIPTOR_CONTROL control = 0;
    DWORD revision = 0;
    const bool hasOwnList = security && GetSecurityDescriptorControl(found, &control, &revision) != 0 &&
                            (control & SE_DACL_PROTECTED) != 0;
    // Otherwise it has its folder's list, as the new file has.
    return !hasOwnList || setAccessList(reopened(file), security);
}

} // namespace toolsluice

#pragma once

#include <QString>

#include <windows.h>

#include <memory>
#include <string>
#include <utility>

// What every use of the Windows API needs.
namespace toolsluice::win32 {

/// Owns a handle.
class Handle {
public:
    Handle() = default;
    explicit Handle(HANDLE handle) : m_handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle) {}
    Handle(Handle&& other) noexcept : m_handle(std::exchange(other.m_handle, nullptr)) {}
    Handle& operator=(Handle&& other) noexcept;
    ~Handle();

    HANDLE get() const { return m_handle; }
    bool isOpen() const { return m_handle != nullptr; }

private:
    HANDLE m_handle = nullptr;
};

/// Memory that the system has allocated for us.
using LocalMemory = std::unique_ptr<void, decltype(&LocalFree)>;

/// The form in which the system takes a path of any length as it is.
std::wstring nativePath(const QString& path);
/// Opens a file or a folder without standing in any other program's way.
Handle openShared(const QString& path, DWORD access, DWORD flags = 0);

/// Without a final full stop.
QString errorText(DWORD code = GetLastError());

/// Our user, as in "S-1-5-21-...". Empty if it cannot be told.
QString currentUser();
QString textOf(PSID user);
/// A security descriptor that lets only our user in, also to all that is made below it. Null on failure.
LocalMemory ownerOnlySecurity();

} // namespace toolsluice::win32

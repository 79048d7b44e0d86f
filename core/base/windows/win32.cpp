#include "core/base/windows/win32.h"

#include <QDir>
#include <QRegularExpression>

#include <sddl.h>

#include <array>

namespace toolsluice::win32 {

namespace {

/// MinGW frees a thread's `thread_local` objects before it destroys them. Qt's compiler for regular
/// expressions has one, whose end would damage the heap and hang the program at its exit. So we have none
/// either.
[[maybe_unused]] const bool isRegexCompilerOff = [] {
    qputenv("QT_ENABLE_REGEXP_JIT", "0");
    // Qt reads the variable once, and no server should inherit it.
    QRegularExpression("a").optimize();
    return qunsetenv("QT_ENABLE_REGEXP_JIT");
}();

} // namespace

Handle& Handle::operator=(Handle&& other) noexcept {
    const Handle replaced(std::exchange(m_handle, std::exchange(other.m_handle, nullptr)));
    return *this;
}

Handle::~Handle() {
    if (isOpen()) {
        CloseHandle(m_handle);
    }
}

std::wstring nativePath(const QString& path) {
    const QString absolute = QDir::toNativeSeparators(QFileInfo(path).absoluteFilePath());
    return (absolute.startsWith(uR"(\\)") ? R"(\\?\UNC)" + absolute.sliced(1) : R"(\\?\)" + absolute)
        .toStdWString();
}

Handle openShared(const QString& path, DWORD access, DWORD flags) {
    const std::wstring native = nativePath(path);
    return Handle(CreateFileW(native.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                              nullptr, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS | flags, nullptr));
}

QString errorText(DWORD code) {
    const QString text = qt_error_string(static_cast<int>(code)).trimmed();
    return text.endsWith('.') ? text.chopped(1) : text;
}

QString textOf(PSID user) {
    wchar_t* text = nullptr;
    const bool isConverted = ConvertSidToStringSidW(user, &text) != 0;
    const LocalMemory owned(text, LocalFree);
    return isConverted ? QString::fromWCharArray(text) : QString();
}

QString currentUser() {
    HANDLE opened = nullptr;
    OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &opened);
    const Handle token(opened);
    struct {
        TOKEN_USER facts;
        std::array<char, SECURITY_MAX_SID_SIZE> room;
    } user{};
    DWORD size = 0;
    return GetTokenInformation(token.get(), TokenUser, &user, sizeof(user), &size) != 0
               ? textOf(user.facts.User.Sid)
               : QString();
}

LocalMemory ownerOnlySecurity() {
    // "P" keeps out what the folder above would hand down.
    const std::wstring text = QString("D:P(A;OICI;FA;;;%1)").arg(currentUser()).toStdWString();
    PSECURITY_DESCRIPTOR security = nullptr;
    ConvertStringSecurityDescriptorToSecurityDescriptorW(text.c_str(), SDDL_REVISION_1, &security, nullptr);
    return {security, LocalFree};
}

} // namespace toolsluice::win32

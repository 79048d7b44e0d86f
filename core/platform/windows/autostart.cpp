#include "core/platform/autostart.h"

#include "core/base/windows/win32.h"
#include "core/platform/windows_command_line.h"

#include <QCoreApplication>
#include <QDir>

#include <array>

namespace toolsluice::platform {

namespace {

constexpr const wchar_t* runKey = LR"(Software\Microsoft\Windows\CurrentVersion\Run)";
/// The Task Manager switches an entry off here.
constexpr const wchar_t* approvalKey =
    LR"(Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run)";
constexpr const wchar_t* runValue = L"Toolsluice";

} // namespace

QString autostartPath() {
    return R"(HKEY_CURRENT_USER\)" + QString::fromWCharArray(runKey);
}

bool startsAtLogin() {
    std::array<BYTE, 64> approval{};
    DWORD size = approval.size();
    RegGetValueW(HKEY_CURRENT_USER, approvalKey, runValue, RRF_RT_REG_BINARY, nullptr, approval.data(),
                 &size);
    const bool isSwitchedOff = (approval[0] & 1) != 0;
    return !isSwitchedOff && RegGetValueW(HKEY_CURRENT_USER, runKey, runValue, RRF_RT_REG_SZ, nullptr,
                                          nullptr, nullptr) == ERROR_SUCCESS;
}

Result<> setStartsAtLogin(bool isWanted, const QStringList& arguments) {
    const std::wstring line =
        programCommandLine(QDir::toNativeSeparators(QCoreApplication::applicationFilePath()),
                           QStringList{"--" + trayOption} + arguments)
            .toStdWString();
    RegDeleteKeyValueW(HKEY_CURRENT_USER, approvalKey, runValue);
    const LSTATUS status = isWanted
                               ? RegSetKeyValueW(HKEY_CURRENT_USER, runKey, runValue, REG_SZ, line.c_str(),
                                                 static_cast<DWORD>((line.size() + 1) * sizeof(wchar_t)))
                               : RegDeleteKeyValueW(HKEY_CURRENT_USER, runKey, runValue);
    if (status != ERROR_SUCCESS && (isWanted || status != ERROR_FILE_NOT_FOUND)) {
        return failure(QString("Cannot change %1: %2.").arg(autostartPath(), win32::errorText(status)));
    }
    return {};
}

} // namespace toolsluice::platform

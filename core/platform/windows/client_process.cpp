#include "core/platform/client_process.h"

#include "core/base/windows/win32.h"

#include <QHash>
#include <QStringList>

#include <tlhelp32.h>

#include <optional>

namespace toolsluice::platform {

namespace {

struct ListedProcess {
    DWORD parent = 0;
    QString program;
};

QHash<DWORD, ListedProcess> listProcesses() {
    QHash<DWORD, ListedProcess> processes;
    const win32::Handle snapshot(CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0));
    PROCESSENTRY32W entry{.dwSize = sizeof(entry)};
    for (BOOL more = Process32FirstW(snapshot.get(), &entry); more != 0;
         more = Process32NextW(snapshot.get(), &entry)) {
        processes.insert(entry.th32ProcessID,
                         {entry.th32ParentProcessID, QString::fromWCharArray(entry.szExeFile)});
    }
    return processes;
}

/// Nothing for a process that has ended, and 0 for one that we may not ask.
std::optional<quint64> startTimeOf(DWORD id) {
    const win32::Handle process(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION | SYNCHRONIZE, FALSE, id));
    if (!process.isOpen()) {
        return GetLastError() == ERROR_ACCESS_DENIED ? std::optional<quint64>(0) : std::nullopt;
    }
    FILETIME start{};
    FILETIME other{};
    GetProcessTimes(process.get(), &start, &other, &other, &other);
    const bool isRunning = WaitForSingleObject(process.get(), 0) == WAIT_TIMEOUT;
    return isRunning ? std::optional(quint64(start.dwHighDateTime) << 32 | start.dwLowDateTime)
                     : std::nullopt;
}

} // namespace

QString clientProcess() {
    static const QStringList shells{"cmd.exe", "powershell.exe", "pwsh.exe", "bash.exe", "sh.exe"};
    QHash<DWORD, ListedProcess> processes = listProcesses();
    quint64 childStart = startTimeOf(GetCurrentProcessId()).value_or(0);
    for (DWORD id = processes.take(GetCurrentProcessId()).parent; processes.contains(id);) {
        const ListedProcess process = processes.take(id);
        const quint64 start = startTimeOf(id).value_or(0);
        // A parent that has ended leaves its id to any later process.
        if (start == 0 || start > childStart) {
            break;
        }
        if (!shells.contains(process.program, Qt::CaseInsensitive)) {
            return QString("%1 %2").arg(id).arg(start);
        }
        id = process.parent;
        childStart = start;
    }
    return {};
}

bool hasProcessEnded(const QString& process) {
    const std::optional<quint64> start = startTimeOf(process.section(' ', 0, 0).toUInt());
    return !process.isEmpty() && start != 0U && start != process.section(' ', 1).toULongLong();
}

} // namespace toolsluice::platform

#include "core/platform/client_process.h"

#include <QByteArrayList>

#include <sys/sysctl.h>
#include <unistd.h>

#include <array>
#include <optional>

namespace toolsluice::platform {

namespace {

/// Nothing for a process that has ended.
std::optional<kinfo_proc> factsOfProcess(int id) {
    std::array<int, 4> name{CTL_KERN, KERN_PROC, KERN_PROC_PID, id};
    kinfo_proc facts{};
    std::size_t size = sizeof(facts);
    const bool isFound = ::sysctl(name.data(), name.size(), &facts, &size, nullptr, 0) == 0 && size > 0;
    return isFound && facts.kp_proc.p_stat != SZOMB ? std::optional(facts) : std::nullopt;
}

QString nameOfProcess(const kinfo_proc& facts) {
    const timeval& start = facts.kp_proc.p_starttime;
    return QString("%1 %2.%3").arg(facts.kp_proc.p_pid).arg(start.tv_sec).arg(start.tv_usec);
}

} // namespace

QString clientProcess() {
    static const QByteArrayList shells{"sh", "bash", "dash", "zsh", "fish", "ksh"};
    // The first process, launchd, adopts those whose parent has ended.
    for (auto facts = factsOfProcess(::getppid()); facts && facts->kp_proc.p_pid > 1;
         facts = factsOfProcess(facts->kp_eproc.e_ppid)) {
        if (!shells.contains(facts->kp_proc.p_comm)) {
            return nameOfProcess(*facts);
        }
    }
    return {};
}

bool hasProcessEnded(const QString& process) {
    const std::optional<kinfo_proc> facts = factsOfProcess(process.section(' ', 0, 0).toInt());
    return !process.isEmpty() && (!facts || nameOfProcess(*facts) != process);
}

} // namespace toolsluice::platform

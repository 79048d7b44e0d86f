#include "core/platform/watchdog.h"

#include "core/base/windows/win32.h"

#include <atomic>
#include <csignal>
#include <cstring>

namespace toolsluice::platform {

namespace {

std::atomic<const char*> timeoutLine = "";

[[noreturn]] void exitWithLine(const char* line) {
    DWORD written = 0;
    WriteFile(GetStdHandle(STD_ERROR_HANDLE), line, static_cast<DWORD>(std::strlen(line)), &written, nullptr);
    TerminateProcess(GetCurrentProcess(), 2);
    std::_Exit(2);
}

} // namespace

void exitOnFatalSignals() {
    // The filter needs room on a stack that has overflowed.
    ULONG spareStack = 64 << 10;
    SetThreadStackGuarantee(&spareStack);
    SetUnhandledExceptionFilter([](EXCEPTION_POINTERS*) -> LONG { exitWithLine(crashedLine); });
    std::signal(SIGABRT, [](int) { exitWithLine(crashedLine); });
    SetConsoleCtrlHandler([](DWORD) -> BOOL { exitWithLine(stoppedLine); }, TRUE);
}

void exitAfter(std::chrono::seconds time, const char* line) {
    static HANDLE timer = nullptr;
    if (timer != nullptr) {
        DeleteTimerQueueTimer(nullptr, timer, nullptr);
    }
    timeoutLine = line;
    CreateTimerQueueTimer(
        &timer, nullptr, [](void*, BOOLEAN) { exitWithLine(timeoutLine); }, nullptr,
        static_cast<DWORD>(std::chrono::milliseconds(time).count()), 0, WT_EXECUTEONLYONCE);
}

} // namespace toolsluice::platform

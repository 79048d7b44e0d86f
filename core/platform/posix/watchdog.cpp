#include "core/platform/watchdog.h"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>

namespace toolsluice::platform {

namespace {

std::atomic<const char*> timeoutLine = "";

void exitOnSignal(int number) {
    const bool isRequest = number == SIGTERM || number == SIGINT || number == SIGHUP;
    const char* other = isRequest ? stoppedLine : crashedLine;
    const char* line = number == SIGALRM ? timeoutLine.load() : other;
    [[maybe_unused]] const ssize_t written = ::write(STDERR_FILENO, line, std::strlen(line));
    ::_exit(2);
}

void exitOn(int number) {
    struct sigaction action = {};
    action.sa_handler = exitOnSignal;
    action.sa_flags = SA_ONSTACK;
    ::sigaction(number, &action, nullptr);
    // A client may start us with the signal blocked.
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    ::pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
}

} // namespace

void exitOnFatalSignals() {
    // The handler cannot run on a stack that has overflowed.
    static std::array<char, std::size_t{128} * 1024> spareStack;
    const stack_t stack{.ss_sp = spareStack.data(), .ss_size = spareStack.size()};
    ::sigaltstack(&stack, nullptr);
    for (const int number :
         {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGXFSZ, SIGTERM, SIGINT, SIGHUP}) {
        exitOn(number);
    }
}

void exitAfter(std::chrono::seconds time, const char* line) {
    timeoutLine = line;
    exitOn(SIGALRM);
    ::alarm(static_cast<unsigned>(time.count()));
}

} // namespace toolsluice::platform

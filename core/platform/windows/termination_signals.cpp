#include "core/platform/termination_signals.h"

#include "core/base/windows/win32.h"

#include <mutex>

namespace toolsluice::platform {

namespace {

std::mutex terminationMutex;
TerminationSignals* terminationListener = nullptr;

/// The system calls it on a thread of its own.
BOOL WINAPI noteConsoleEvent(DWORD event) {
    {
        const std::scoped_lock lock(terminationMutex);
        if (terminationListener == nullptr) {
            return FALSE;
        }
        QMetaObject::invokeMethod(terminationListener, &TerminationSignals::received, Qt::QueuedConnection);
    }
    // After a closed console or a log-off, the process ends as soon as this returns.
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) {
        Sleep(INFINITE);
    }
    return TRUE;
}

} // namespace

TerminationSignals::TerminationSignals(QObject* parent) : QObject(parent) {
    terminationListener = this;
    SetConsoleCtrlHandler(noteConsoleEvent, TRUE);
}

TerminationSignals::~TerminationSignals() {
    // The handler stays, since removing it would wait for one that is running.
    const std::scoped_lock lock(terminationMutex);
    terminationListener = nullptr;
}

} // namespace toolsluice::platform

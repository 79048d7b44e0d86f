#pragma once

#include <QProcess>

#include <functional>

// All that differs between the supported versions of Qt.

namespace toolsluice::platform {

/// Runs `step` in the child before its program starts. It shares our memory, so it must change none, and
/// Qt 6.4 gives it only a few kilobytes of stack.
inline void runBeforeExec(QProcess& process, const std::function<void()>& step) {
    process.setChildProcessModifier(step);
#if QT_VERSION >= QT_VERSION_CHECK(6, 6, 0)
    // A forked child waits for a word from us. Were we killed first, it would hold our streams open for ever.
    process.setUnixProcessParameters(QProcess::UnixProcessFlag::UseVFork);
#endif
}

} // namespace toolsluice::platform

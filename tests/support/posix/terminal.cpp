#include "tests/support/terminal.h"

#include <QFile>

#include <fcntl.h>

#include <cstdlib>

namespace toolsluice::test {

CommandOutput runAtTerminal(const Scratch& scratch, const QStringList& arguments, const QByteArray& typed) {
    QFile terminal;
    const int master = ::posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK);
    if (master < 0 || ::grantpt(master) != 0 || ::unlockpt(master) != 0 ||
        !terminal.open(master, QIODevice::ReadWrite | QIODevice::Unbuffered, QFile::AutoCloseHandle)) {
        qFatal("There is no pseudo-terminal.");
    }
    QProcess process;
    process.setProcessEnvironment(scratch.environment());
    process.setStandardInputFile(::ptsname(master));
    process.setStandardOutputFile(::ptsname(master));
    process.start(toolsluicePath(), arguments);
    terminal.write(typed);
    const bool hasEnded = eventually([&] { return process.state() == QProcess::NotRunning; });
    return {.exitCode = hasEnded ? process.exitCode() : -1, .out = terminal.read(4096)};
}

} // namespace toolsluice::test

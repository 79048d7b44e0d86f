#include "core/platform/posix/standard_files.h"

#include "core/base/text.h"
#include "core/platform/background.h"
#include "core/platform/standard_streams.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <mutex>

namespace toolsluice::platform {

namespace {

Descriptor duplicateOf(int number) {
    return Descriptor(::fcntl(number, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
}

bool writeLineTo(FILE* stream, QByteArrayView line) {
    const auto size = static_cast<std::size_t>(line.size());
    return (size == 0 || std::fwrite(line.data(), 1, size, stream) == size) &&
           std::fputc('\n', stream) != EOF && std::fflush(stream) == 0;
}

constexpr int waitForReaderMs = 100;

/// Two threads that both found room for one write would otherwise leave the second blocked.
std::mutex errorOutputMutex;
bool hasReaderStalled = false;

} // namespace

QStringList beginCommand(int argc, char** argv) {
    QStringList arguments;
    for (int i = 1; i < argc; ++i) {
        arguments << toQString(argv[i]);
    }
    return arguments;
}

bool isTerminal(StandardStream stream) {
    const int number = stream == StandardStream::Input    ? STDIN_FILENO
                       : stream == StandardStream::Output ? STDOUT_FILENO
                                                          : STDERR_FILENO;
    return ::isatty(number) == 1;
}

Result<> writeLineToStdout(QByteArrayView line) {
    if (writeLineTo(stdout, line) || errno == EPIPE) {
        return {};
    }
    return failure(lastWriteError());
}

void writeLineToStderr(QByteArrayView line) {
    writeLineTo(stderr, line);
}

bool pauseWhileOutputIsRead(std::chrono::milliseconds pause) {
    return !waitForReaderToLeave(STDOUT_FILENO, static_cast<int>(pause.count()));
}

// The descriptor is shared with the client, so it stays blocking. One that is ready takes PIPE_BUF bytes.
void offerToStderr(QByteArrayView bytes) {
    const std::scoped_lock lock(errorOutputMutex);
    while (!bytes.isEmpty()) {
        hasReaderStalled = !waitForRoom(STDERR_FILENO, hasReaderStalled ? 0 : waitForReaderMs);
        const ssize_t written =
            hasReaderStalled ? 0
                             : ::write(STDERR_FILENO, bytes.data(), std::min<size_t>(bytes.size(), PIPE_BUF));
        if (written <= 0) {
            return;
        }
        bytes = bytes.sliced(written);
    }
}

std::unique_ptr<StreamReader> openStandardInput() {
    return std::make_unique<StreamReader>(duplicateOf(STDIN_FILENO));
}

std::unique_ptr<StreamWriter> openStandardOutput() {
    if (!isTerminal(StandardStream::Output)) {
        return std::make_unique<StreamWriter>(duplicateOf(STDOUT_FILENO));
    }
    // The shell shares our descriptor, and would be left with a non-blocking terminal if we were killed.
    const char* name = ::ttyname(STDOUT_FILENO);
    Descriptor own(name ? ::open(name, O_WRONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC) : -1);
    return std::make_unique<StreamWriter>(own.isOpen() ? std::move(own) : duplicateOf(STDOUT_FILENO),
                                          StreamWriter::Mode::LeaveAsItIs);
}

OutputWatch::OutputWatch(std::function<void()> onClosed) {
    Result<Pipe> pipe = makePipe();
    if (!pipe) {
        return;
    }
    m_stopPipe = std::move(pipe->writeEnd);
    m_watch = startInBackground(
        [onClosed = std::move(onClosed), stop = std::make_shared<Descriptor>(std::move(pipe->readEnd))] {
            if (waitForReaderToLeave(STDOUT_FILENO, -1, stop->number())) {
                onClosed();
            }
        });
}

OutputWatch::~OutputWatch() {
    m_stopPipe = {};
    m_watch.waitForFinished();
}

} // namespace toolsluice::platform

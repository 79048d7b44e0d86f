#include "core/platform/windows/standard_files.h"

#include "core/platform/standard_streams.h"

#include <QThread>

#include <fcntl.h>
#include <io.h>
#include <shellapi.h>

#include <array>
#include <cstdio>
#include <mutex>

namespace toolsluice::platform {

namespace {

Descriptor duplicateOf(DWORD stream) {
    HANDLE copy = nullptr;
    DuplicateHandle(GetCurrentProcess(), GetStdHandle(stream), GetCurrentProcess(), &copy, 0, FALSE,
                    DUPLICATE_SAME_ACCESS);
    return Descriptor(copy);
}

DWORD writeLineTo(DWORD stream, QByteArrayView line) {
    const Descriptor file = duplicateOf(stream);
    return file.write(line.toByteArray() + (file.isConsole() ? "\r\n" : "\n"));
}

} // namespace

QStringList beginCommand(int /*argc*/, char** /*argv*/) {
    for (FILE* stream : {stdin, stdout, stderr}) {
        _setmode(_fileno(stream), _O_BINARY);
    }
    // argv has lost every character that the system's code page lacks.
    int count = 0;
    wchar_t** words = CommandLineToArgvW(GetCommandLineW(), &count);
    const win32::LocalMemory owned(static_cast<void*>(words), LocalFree);
    QStringList arguments;
    for (int i = 1; i < count; ++i) {
        arguments << QString::fromWCharArray(words[i]);
    }
    return arguments;
}

bool isTerminal(StandardStream stream) {
    constexpr std::array<DWORD, 3> names{STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};
    return duplicateOf(names.at(static_cast<std::size_t>(stream))).isConsole();
}

Result<> writeLineToStdout(QByteArrayView line) {
    const std::optional<Error> error = writeErrorOf(writeLineTo(STD_OUTPUT_HANDLE, line));
    return error ? failure(*error) : Result<>();
}

void writeLineToStderr(QByteArrayView line) {
    writeLineTo(STD_ERROR_HANDLE, line);
}

bool pauseWhileOutputIsRead(std::chrono::milliseconds pause) {
    QThread::msleep(pause.count());
    return duplicateOf(STD_OUTPUT_HANDLE).hasReader();
}

void offerToStderr(QByteArrayView bytes) {
    static std::mutex mutex;
    // Never destroyed, since any thread may print until the process ends.
    static auto* const writer = new StreamWriter(duplicateOf(STD_ERROR_HANDLE));
    const std::scoped_lock lock(mutex);
    // The reader has stalled if the last text is still waiting.
    if (writer->bytesToWrite() == 0) {
        writer->write(bytes.toByteArray());
        writer->waitUntilWritten(std::chrono::milliseconds(100));
    }
}

std::unique_ptr<StreamReader> openStandardInput() {
    Descriptor input = duplicateOf(STD_INPUT_HANDLE);
    // A waiting read blocks every other use of a pipe, and a library that is loaded later may look at stdin.
    SetStdHandle(STD_INPUT_HANDLE, nullptr);
    return std::make_unique<StreamReader>(std::move(input));
}

std::unique_ptr<StreamWriter> openStandardOutput() {
    return std::make_unique<StreamWriter>(duplicateOf(STD_OUTPUT_HANDLE));
}

} // namespace toolsluice::platform

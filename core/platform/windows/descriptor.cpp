#include "core/platform/windows/descriptor.h"

#include "core/base/text.h"

#include <winternl.h>

#include <array>

namespace toolsluice::platform {

namespace {

constexpr DWORD pipeCapacity = 64 << 10;

} // namespace

/// A client may hand us a pipe that was opened for overlapped use, and this way serves both kinds.
DWORD Descriptor::transfer(DWORD& count, const std::function<BOOL(OVERLAPPED*)>& start) const {
    if (GetFileType(get()) != FILE_TYPE_PIPE) {
        return start(nullptr) != 0 ? 0 : GetLastError();
    }
    const Handle done(CreateEventW(nullptr, TRUE, FALSE, nullptr));
    OVERLAPPED request{};
    request.hEvent = done.get();
    const bool isDone = start(&request) != 0 || (GetLastError() == ERROR_IO_PENDING &&
                                                 GetOverlappedResult(get(), &request, &count, TRUE) != 0);
    return isDone ? 0 : GetLastError();
}

QByteArray Descriptor::read() const {
    std::array<char, pipeCapacity> buffer;
    DWORD count = 0;
    DWORD error = 0;
    // On a pipe, no bytes are an empty write and not the end.
    do {
        error = transfer(count, [&](OVERLAPPED* request) {
            return ReadFile(get(), buffer.data(), pipeCapacity, &count, request);
        });
    } while (error == 0 && count == 0 && GetFileType(get()) == FILE_TYPE_PIPE);
    return error == 0 || error == ERROR_MORE_DATA ? QByteArray(buffer.data(), count) : QByteArray();
}

DWORD Descriptor::write(QByteArrayView bytes) const {
    DWORD count = 0;
    if (isConsole()) {
        // It would take bytes for its own code page.
        const QString text = toQString(bytes);
        return WriteConsoleW(get(), text.utf16(), static_cast<DWORD>(text.size()), &count, nullptr) != 0
                   ? 0
                   : GetLastError();
    }
    for (; !bytes.isEmpty(); bytes = bytes.sliced(count)) {
        const auto size = static_cast<DWORD>(std::min<qsizetype>(bytes.size(), pipeCapacity));
        if (const DWORD error = transfer(count, [&](OVERLAPPED* request) {
                return WriteFile(get(), bytes.data(), size, &count, request);
            })) {
            return error;
        }
    }
    return 0;
}

void Descriptor::interrupt() const {
    CancelIoEx(get(), nullptr);
}

bool Descriptor::hasReader() const {
    // FILE_PIPE_LOCAL_INFORMATION, which only the headers for drivers declare.
    constexpr std::size_t stateField = 8;
    constexpr ULONG closingState = 4;
    constexpr int pipeLocalInformation = 24;
    std::array<ULONG, 10> facts{};
    IO_STATUS_BLOCK status{};
    NtQueryInformationFile(get(), &status, facts.data(), sizeof(facts),
                           static_cast<FILE_INFORMATION_CLASS>(pipeLocalInformation));
    return facts[stateField] != closingState;
}

bool Descriptor::isConsole() const {
    DWORD mode = 0;
    return GetFileType(get()) == FILE_TYPE_CHAR && GetConsoleMode(get(), &mode) != 0;
}

std::optional<Error> writeErrorOf(DWORD code) {
    if (code == 0 || code == ERROR_NO_DATA || code == ERROR_BROKEN_PIPE || code == ERROR_PIPE_NOT_CONNECTED) {
        return std::nullopt;
    }
    return Error{"The output could not be written: " + win32::errorText(code) + '.'};
}

Result<Pipe> makePipe() {
    HANDLE readEnd = nullptr;
    HANDLE writeEnd = nullptr;
    if (CreatePipe(&readEnd, &writeEnd, nullptr, pipeCapacity) == 0) {
        return failure("Cannot create a pipe: " + win32::errorText() + '.');
    }
    return Pipe{Descriptor(readEnd), Descriptor(writeEnd)};
}

} // namespace toolsluice::platform

#include "core/platform/standard_streams.h"

#include "core/platform/posix/stream_reader.h"
#include "core/platform/posix/stream_writer.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

namespace toolsluice::platform {

namespace {

Descriptor duplicateOf(int number) {
    return Descriptor(::fcntl(number, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
}

std::unique_ptr<StreamWriter> makeOutputWriter() {
    if (!isTerminal(StandardStream::Output)) {
        return std::make_unique<StreamWriter>(duplicateOf(STDOUT_FILENO));
    }
    // The shell shares our descriptor, and would be left with a non-blocking terminal if we were killed.
    const char* name = ::ttyname(STDOUT_FILENO);
    Descriptor own(name ? ::open(name, O_WRONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC) : -1);
    return std::make_unique<StreamWriter>(own.isOpen() ? std::move(own) : duplicateOf(STDOUT_FILENO),
                                          StreamWriter::Mode::LeaveAsItIs);
}

} // namespace

bool isTerminal(StandardStream stream) {
    const int number = stream == StandardStream::Input    ? STDIN_FILENO
                       : stream == StandardStream::Output ? STDOUT_FILENO
                                                          : STDERR_FILENO;
    return ::isatty(number) == 1;
}

bool pauseWhileOutputIsRead(std::chrono::milliseconds pause) {
    pollfd output{.fd = STDOUT_FILENO};
    return ::poll(&output, 1, static_cast<int>(pause.count())) <= 0;
}

StandardStreams::StandardStreams(QObject* parent)
    : QObject(parent), m_input(std::make_unique<StreamReader>(duplicateOf(STDIN_FILENO))),
      m_output(makeOutputWriter()) {
    connect(m_input.get(), &StreamReader::received, this, &StandardStreams::received);
    connect(m_input.get(), &StreamReader::ended, this, &StandardStreams::inputEnded);
    connect(m_output.get(), &StreamWriter::drained, this, &StandardStreams::drained);
    connect(m_output.get(), &StreamWriter::broken, this, &StandardStreams::outputClosed);
}

StandardStreams::~StandardStreams() = default;

void StandardStreams::write(const QByteArray& bytes) {
    m_output->write(bytes);
}

void StandardStreams::writeLine(const QByteArray& line) {
    m_output->writeLine(line);
}

qint64 StandardStreams::bytesToWrite() const {
    return m_output->bytesToWrite();
}

void StandardStreams::setReadingPaused(bool isPaused) {
    m_input->setPaused(isPaused);
}

} // namespace toolsluice::platform

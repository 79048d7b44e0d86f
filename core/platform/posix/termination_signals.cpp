#include "core/platform/termination_signals.h"

#include "core/platform/posix/stream_reader.h"

#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>

namespace toolsluice::platform {

namespace {

std::atomic<int> signalPipe = -1;

void noteSignal(int /*number*/) {
    const int savedErrno = errno;
    [[maybe_unused]] const ssize_t written = ::write(signalPipe, "!", 1);
    errno = savedErrno;
}

void handleTerminationWith(void (*handler)(int)) {
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction action = {};
        ::sigaction(number, nullptr, &action);
        // Under nohup, a hang-up is meant to be ignored.
        if (number != SIGHUP || action.sa_handler != SIG_IGN) {
            action.sa_handler = handler;
            action.sa_flags = SA_RESTART;
            ::sigaction(number, &action, nullptr);
        }
    }
}

} // namespace

TerminationSignals::TerminationSignals(QObject* parent) : QObject(parent) {
    auto pipe = makePipe();
    if (!pipe) {
        // The signals then end the process as usual, and our children with it.
        return;
    }
    pipe->writeEnd.setBlocking(false);
    signalPipe = pipe->writeEnd.release();
    auto* reader = new StreamReader(std::move(pipe->readEnd));
    reader->setParent(this);
    connect(reader, &StreamReader::received, this, &TerminationSignals::received);
    handleTerminationWith(noteSignal);
}

TerminationSignals::~TerminationSignals() {
    handleTerminationWith(SIG_DFL);
    const Descriptor closed(signalPipe.exchange(-1));
}

} // namespace toolsluice::platform

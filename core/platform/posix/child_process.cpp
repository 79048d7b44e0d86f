#include "core/platform/child_process.h"

#include "core/platform/diagnostics.h"
#include "core/platform/posix/qt_versions.h"
#include "core/platform/posix/stream_reader.h"
#include "core/platform/posix/stream_writer.h"
#include "core/platform/program_search.h"

#include <QCryptographicHash>
#include <QDir>

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <csignal>
#include <cstring>

namespace toolsluice::platform {

namespace {

constexpr std::chrono::seconds waitAfterClosing{1};
constexpr std::chrono::seconds waitAfterTerminating{2};

// Reads the group's id, then waits on a pipe that only we hold open. Nothing of ours runs after SIGKILL, and
// PR_SET_PDEATHSIG reaches no grandchild, so it takes a process; a shell is the smallest. A line means that
// we have ended the group ourselves. It then becomes the script in $2, which no longer counts as a session.
constexpr const char* watchdogScript =
    "read -r group && [ -n \"$group\" ] || exit; "
    "read -r _ || { kill -s TERM -- \"-$group\" && sleep 1 && kill -s KILL -- \"-$group\"; }; "
    "unset \"$1_SESSION\"; exec /bin/sh -c \"$2\" \"$0\" \"$1\"";

// Descendants that left the group are known by the variable named in $1. Another session may be using one,
// so the last to end does this. They are listed first, which spares those of a session that starts meanwhile.
constexpr const char* daemonEndingScript =
    "files=$(grep -lsF \"$1=\" /proc/[0-9]*/environ); [ -n \"$files\" ] || exit; "
    "grep -qsF \"$1_SESSION=\" /proc/[0-9]*/environ && exit; "
    "for file in $files; do id=${file#/proc/}; id=${id%/environ}; kill -s KILL -- \"-$id\" \"$id\"; done";

/// Marks the descendants of all of a user's sessions of one program, whatever its options. The hash is in
/// the name, so that nested gateways each keep their own mark.
QString markerVariableFor(const Launch& launch) {
    const auto script =
        std::ranges::find_if(launch.arguments, [](const QString& word) { return !word.startsWith('-'); });
    const QStringList identity{launch.environment.value("HOME"), launch.program,
                               script == launch.arguments.end() ? QString() : *script};
    return "TOOLSLUICE_CHILD_" +
           QCryptographicHash::hash(identity.join('\n').toUtf8(), QCryptographicHash::Sha256)
               .toHex()
               .first(16);
}

/// Runs between fork and exec, so it must not allocate.
void leadGroupAndReport(int watchdogPipe) {
    ::setsid();
    std::array<char, 24> text{};
    char* end = std::to_chars(text.data(), text.data() + text.size() - 1, ::getpid()).ptr;
    *end++ = '\n';
    if (::write(watchdogPipe, text.data(), end - text.data()) < 0) {
        ::_exit(EXIT_FAILURE);
    }
}

void keepOpen(const QList<int>& descriptors) {
    for (const int descriptor : descriptors) {
        ::fcntl(descriptor, F_SETFD, 0);
    }
}

ChildExit neverStarted(const QString& cause) {
    return {.kind = ChildExit::Kind::NeverStarted, .detail = cause};
}

} // namespace

ChildProcess::ChildProcess() : m_process(this), m_watchdog(this), m_stopTimer(this) {
    m_stopTimer.setSingleShot(true);
    connect(&m_stopTimer, &QTimer::timeout, this, &ChildProcess::escalate);
    connect(&m_process, &QProcess::finished, this, &ChildProcess::handleExit);
    connect(&m_process, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart) {
            qCDebug(processLog).noquote()
                << "Cannot start" << m_process.program() << "-" << m_process.errorString();
            // The program exists, so "no such file" is about the interpreter on its first line.
            finishLater(neverStarted(QString("Cannot start %1 or its interpreter (%2).")
                                         .arg(m_process.program(), m_process.errorString())));
        }
    });
}

ChildProcess::~ChildProcess() {
    m_process.disconnect(this);
    killEverything();
    m_process.kill();
    m_process.waitForFinished();
    m_watchdog.waitForFinished();
}

void ChildProcess::start(const Launch& launch) {
    if (const Result<> launched = launchWatched(launch); !launched) {
        finishLater(neverStarted(launched.error().message));
    }
}

Result<> ChildProcess::launchWatched(const Launch& launch) {
    if (!launch.folder.isEmpty() && !QFileInfo(launch.folder).isDir()) {
        return failure(QString("The working folder %1 does not exist.").arg(launch.folder));
    }
    const auto program = findProgram(launch.program, launch.environment, launch.folder);
    if (!program) {
        qCDebug(processLog) << "The program was not found, or is not executable";
        return failure(program.error());
    }
    const QString markerVariable = markerVariableFor(launch);
    if (Result<> watched = startWatchdog(markerVariable); !watched) {
        return watched;
    }
    std::array<Result<Pipe>, 3> pipes{makePipe(), makePipe(), makePipe()};
    for (const Result<Pipe>& pipe : pipes) {
        if (!pipe) {
            return failure(pipe.error());
        }
    }
    const std::array<int, 3> childEnds{pipes[0]->readEnd.number(), pipes[1]->writeEnd.number(),
                                       pipes[2]->writeEnd.number()};

    Launch found = program->launch(launch.arguments, launch.environment, launch.folder);
    found.environment.insert(markerVariable, "1");
    m_process.setProcessEnvironment(found.environment);
    m_process.setWorkingDirectory(launch.folder);
    // QProcess's own pipes are read without limit, so it is told to make none.
    m_process.setProcessChannelMode(QProcess::ForwardedChannels);
    m_process.setInputChannelMode(QProcess::ForwardedInputChannel);
    runBeforeExec(m_process,
                  [childEnds, watchdogPipe = m_watchdogPipe->number(), inherited = launch.inherited] {
                      leadGroupAndReport(watchdogPipe);
                      keepOpen(inherited);
                      ::dup2(childEnds[0], STDIN_FILENO);
                      ::dup2(childEnds[1], STDOUT_FILENO);
                      ::dup2(childEnds[2], STDERR_FILENO);
                  });
    adoptStreams(std::move(pipes[0]->writeEnd), std::move(pipes[1]->readEnd), std::move(pipes[2]->readEnd));
    m_process.start(found.program, found.arguments);
    m_group = m_process.processId();
    qCDebug(processLog).noquote() << "Starting" << program->path << "as process" << m_group << "with"
                                  << launch.arguments.size()
                                  << (launch.arguments.size() == 1 ? "argument, in" : "arguments, in")
                                  << QDir(launch.folder).absolutePath();
    return {};
}

Result<> ChildProcess::startWatchdog(const QString& markerVariable) {
    auto pipe = makePipe();
    if (!pipe) {
        return failure(pipe.error());
    }
    QProcessEnvironment environment;
    environment.insert("PATH", "/usr/bin:/bin:" + qEnvironmentVariable("PATH"));
    environment.insert(markerVariable + "_SESSION", "1");
    m_watchdog.setProcessEnvironment(environment);
    m_watchdog.setInputChannelMode(QProcess::ForwardedInputChannel);
    m_watchdog.setStandardOutputFile(QProcess::nullDevice());
    m_watchdog.setStandardErrorFile(QProcess::nullDevice());
    runBeforeExec(m_watchdog, [readEnd = pipe->readEnd.number()] {
        // It must survive a signal sent to our whole group.
        ::setsid();
        ::dup2(readEnd, STDIN_FILENO);
    });
    m_watchdog.start("/bin/sh",
                     {"-c", watchdogScript, "toolsluice-watchdog", markerVariable, daemonEndingScript});
    if (!m_watchdog.waitForStarted()) {
        return failure(
            QString("Cannot start /bin/sh to watch over the server (%1).").arg(m_watchdog.errorString()));
    }
    m_watchdogPipe = std::make_unique<Descriptor>(std::move(pipe->writeEnd));
    return {};
}

void ChildProcess::adoptStreams(Descriptor input, Descriptor output, Descriptor errorOutput) {
    m_input = std::make_unique<StreamWriter>(std::move(input));
    m_output = std::make_unique<StreamReader>(std::move(output));
    m_errorOutput = std::make_unique<StreamReader>(std::move(errorOutput));
    m_output->setPaused(m_isOutputPaused);
    connect(m_input.get(), &StreamWriter::drained, this, &ChildProcess::drained);
    connect(m_input.get(), &StreamWriter::broken, this, &ChildProcess::handleClosedStream);
    connect(m_output.get(), &StreamReader::received, this, &ChildProcess::outputReceived);
    connect(m_output.get(), &StreamReader::ended, this, &ChildProcess::handleClosedStream);
    connect(m_errorOutput.get(), &StreamReader::received, this, &ChildProcess::errorOutputReceived);
}

void ChildProcess::writeLine(const QByteArray& line) {
    if (m_input) {
        m_input->writeLine(line);
    }
}

qint64 ChildProcess::bytesToWrite() const {
    return m_input ? m_input->bytesToWrite() : 0;
}

void ChildProcess::setOutputPaused(bool isPaused) {
    m_isOutputPaused = isPaused;
    if (m_output) {
        m_output->setPaused(isPaused);
    }
}

void ChildProcess::closeInput() {
    if (m_input) {
        m_input->closeWhenDrained();
    }
}

void ChildProcess::kill() {
    m_wasTerminated = true;
    signalGroup(SIGKILL);
}

void ChildProcess::stop() {
    if (m_input && !m_stopTimer.isActive() && !m_wasTerminated) {
        m_input->closeWhenDrained();
        m_stopTimer.start(waitAfterClosing);
    }
}

void ChildProcess::handleClosedStream() {
    m_hasStreamClosed = true;
    if (std::exchange(m_hasHandedOver, false)) {
        finishLater({.kind = m_wasTerminated ? ChildExit::Kind::Stopped : ChildExit::Kind::Exited});
    } else {
        emit streamClosed();
    }
}

void ChildProcess::escalate() {
    if (!std::exchange(m_wasTerminated, true)) {
        signalGroup(SIGTERM);
        m_stopTimer.start(waitAfterTerminating);
    } else if (m_hasHandedOver) {
        handleClosedStream();
    } else {
        signalGroup(SIGKILL);
    }
}

void ChildProcess::handleExit(int code, QProcess::ExitStatus status) {
    qCDebug(processLog) << "Process" << m_group
                        << (status == QProcess::CrashExit ? "was ended by signal" : "exited with status")
                        << code;
    if (m_wasTerminated) {
        finishLater({.kind = ChildExit::Kind::Stopped});
    } else if (status == QProcess::CrashExit) {
        finishLater({.kind = ChildExit::Kind::Signalled, .code = code, .detail = ::strsignal(code)});
    } else if (code == 0 && !m_hasStreamClosed && !m_stopTimer.isActive() && m_input->hasReader()) {
        m_hasHandedOver = true;
    } else {
        finishLater({.kind = ChildExit::Kind::Exited, .code = code});
    }
}

void ChildProcess::finishLater(ChildExit exit) {
    killEverything();
    // Queued, since a slot may destroy the QProcess that is calling us.
    auto finish = [this, exit = std::move(exit)]() mutable {
        m_stopTimer.stop();
        if (m_output) {
            exit.lastOutput = m_output->takeRest();
            exit.lastErrorOutput = m_errorOutput->takeRest();
        }
        m_input.reset();
        m_output.reset();
        m_errorOutput.reset();
        const ChildExit report = std::move(exit);
        emit finished(report);
    };
    QMetaObject::invokeMethod(this, std::move(finish), Qt::QueuedConnection);
}

void ChildProcess::signalGroup(int signal) const {
    if (m_group > 0) {
        ::kill(-static_cast<pid_t>(m_group), signal);
    }
}

void ChildProcess::killEverything() {
    signalGroup(SIGKILL);
    // The id is free for reuse from here on, so neither we nor the watchdog may signal it again.
    m_group = 0;
    if (const std::unique_ptr<Descriptor> watchdogPipe = std::move(m_watchdogPipe)) {
        StreamWriter(std::move(*watchdogPipe)).writeLine({});
    }
}

} // namespace toolsluice::platform

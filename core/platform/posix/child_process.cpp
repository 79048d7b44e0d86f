#include "core/platform/child_process.h"

#include "core/platform/diagnostics.h"
#include "core/platform/posix/qt_versions.h"
#include "core/platform/posix/stream_reader.h"
#include "core/platform/posix/stream_writer.h"
#include "core/platform/program_search.h"

#include <QDir>
#include <QRandomGenerator>

#include <unistd.h>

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
// we have ended the group ourselves. Descendants that left it are known by the variable named in $1.
constexpr const char* watchdogScript =
    "read -r group && [ -n \"$group\" ] || exit; "
    "read -r _ || { kill -s TERM -- \"-$group\" && sleep 1 && kill -s KILL -- \"-$group\"; }; "
    "for file in $(grep -lsF \"$1=\" /proc/[0-9]*/environ); do "
    "id=${file#/proc/}; id=${id%/environ}; kill -s KILL -- \"-$id\" \"$id\"; done";

/// Marks our descendants. The random part is in the name, so that nested gateways each keep their own mark.
QString newMarkerVariable() {
    return QString("TOOLSLUICE_CHILD_%1").arg(QRandomGenerator::system()->generate64(), 16, 16, QChar('0'));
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
    const QString markerVariable = newMarkerVariable();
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

    QProcessEnvironment environment = launch.environment;
    environment.insert("PATH", program->searchPath);
    environment.insert(markerVariable, "1");
    m_process.setProcessEnvironment(environment);
    m_process.setWorkingDirectory(launch.folder);
    // QProcess's own pipes are read without limit, so it is told to make none.
    m_process.setProcessChannelMode(QProcess::ForwardedChannels);
    m_process.setInputChannelMode(QProcess::ForwardedInputChannel);
    runBeforeExec(m_process, [childEnds, watchdogPipe = m_watchdogPipe->number()] {
        leadGroupAndReport(watchdogPipe);
        ::dup2(childEnds[0], STDIN_FILENO);
        ::dup2(childEnds[1], STDOUT_FILENO);
        ::dup2(childEnds[2], STDERR_FILENO);
    });
    adoptStreams(std::move(pipes[0]->writeEnd), std::move(pipes[1]->readEnd), std::move(pipes[2]->readEnd));
    m_process.start(program->path, launch.arguments);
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
    m_watchdog.setProcessEnvironment(environment);
    m_watchdog.setInputChannelMode(QProcess::ForwardedInputChannel);
    m_watchdog.setStandardOutputFile(QProcess::nullDevice());
    m_watchdog.setStandardErrorFile(QProcess::nullDevice());
    runBeforeExec(m_watchdog, [readEnd = pipe->readEnd.number()] {
        // It must survive a signal sent to our whole group.
        ::setsid();
        ::dup2(readEnd, STDIN_FILENO);
    });
    m_watchdog.start("/bin/sh", {"-c", watchdogScript, "toolsluice-watchdog", markerVariable});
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
    connect(m_input.get(), &StreamWriter::broken, this, &ChildProcess::streamClosed);
    connect(m_output.get(), &StreamReader::received, this, &ChildProcess::outputReceived);
    connect(m_output.get(), &StreamReader::ended, this, &ChildProcess::streamClosed);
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

void ChildProcess::stop() {
    if (m_input && !m_stopTimer.isActive() && !m_wasTerminated) {
        m_input->closeWhenDrained();
        m_stopTimer.start(waitAfterClosing);
    }
}

void ChildProcess::escalate() {
    if (std::exchange(m_wasTerminated, true)) {
        signalGroup(SIGKILL);
    } else {
        signalGroup(SIGTERM);
        m_stopTimer.start(waitAfterTerminating);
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

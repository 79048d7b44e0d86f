#include "core/platform/posix/process_tree.h"

#include "core/platform/posix/qt_versions.h"
#include "core/platform/posix/stream_writer.h"

#include <QCryptographicHash>

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <csignal>
#include <cstring>

namespace toolsluice::platform {

namespace {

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

} // namespace

ProcessTree::ProcessTree(QObject* parent) : QObject(parent), m_process(this), m_watchdog(this) {
    connect(&m_process, &QProcess::finished, this, [this](int code, QProcess::ExitStatus status) {
        emit childEnded(
            status == QProcess::CrashExit
                ? ChildExit{.kind = ChildExit::Kind::Signalled, .code = code, .detail = ::strsignal(code)}
                : ChildExit{.kind = ChildExit::Kind::Exited, .code = code});
    });
    connect(&m_process, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart) {
            // The program exists, so "no such file" is about the interpreter on its first line.
            emit childEnded({.kind = ChildExit::Kind::NeverStarted,
                             .detail = QString("Cannot start %1 or its interpreter (%2).")
                                           .arg(m_process.program(), m_process.errorString())});
        }
    });
}

ProcessTree::~ProcessTree() {
    m_process.disconnect(this);
    release();
    m_process.kill();
    m_process.waitForFinished();
    m_watchdog.waitForFinished();
}

Result<> ProcessTree::start(const Launch& asked, Launch found, const std::array<Descriptor, 3>& streams) {
    const QString markerVariable = markerVariableFor(asked);
    if (Result<> watched = startWatchdog(markerVariable); !watched) {
        return watched;
    }
    const std::array<int, 3> childEnds{streams[0].number(), streams[1].number(), streams[2].number()};
    found.environment.insert(markerVariable, "1");
    m_process.setProcessEnvironment(found.environment);
    m_process.setWorkingDirectory(found.folder);
    // QProcess's own pipes are read without limit, so it is told to make none.
    m_process.setProcessChannelMode(QProcess::ForwardedChannels);
    m_process.setInputChannelMode(QProcess::ForwardedInputChannel);
    runBeforeExec(m_process,
                  [childEnds, watchdogPipe = m_watchdogPipe.number(), inherited = asked.inherited] {
                      leadGroupAndReport(watchdogPipe);
                      keepOpen(inherited);
                      ::dup2(childEnds[0], STDIN_FILENO);
                      ::dup2(childEnds[1], STDOUT_FILENO);
                      ::dup2(childEnds[2], STDERR_FILENO);
                  });
    m_process.start(found.program, found.arguments);
    m_group = m_process.processId();
    return {};
}

Result<> ProcessTree::startWatchdog(const QString& markerVariable) {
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
    m_watchdogPipe = std::move(pipe->writeEnd);
    return {};
}

void ProcessTree::terminate() const {
    signalGroup(SIGTERM);
}

void ProcessTree::kill() const {
    signalGroup(SIGKILL);
}

void ProcessTree::release() {
    kill();
    // The id is free for reuse from here on, so neither we nor the watchdog may signal it again.
    m_group = 0;
    if (m_watchdogPipe.isOpen()) {
        StreamWriter(std::exchange(m_watchdogPipe, {})).writeLine({});
    }
}

void ProcessTree::signalGroup(int signal) const {
    if (m_group > 0) {
        ::kill(-static_cast<pid_t>(m_group), signal);
    }
}

} // namespace toolsluice::platform

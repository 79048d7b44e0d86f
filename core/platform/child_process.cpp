#include "core/platform/child_process.h"

#include "core/platform/diagnostics.h"
#include "core/platform/program_search.h"
#include "core/platform/system_parts.h"

#include <QDir>

#include <array>
#include <chrono>

namespace toolsluice::platform {

namespace {

constexpr std::chrono::seconds waitAfterClosing{1};
constexpr std::chrono::seconds waitAfterTerminating{2};

} // namespace

ChildProcess::ChildProcess() : m_tree(std::make_unique<ProcessTree>(this)), m_stopTimer(this) {
    m_stopTimer.setSingleShot(true);
    connect(&m_stopTimer, &QTimer::timeout, this, &ChildProcess::escalate);
    connect(m_tree.get(), &ProcessTree::childEnded, this, &ChildProcess::handleExit);
}

ChildProcess::~ChildProcess() {
    m_tree.reset();
}

void ChildProcess::start(const Launch& launch) {
    if (const Result<> started = startTree(launch); !started) {
        finishLater({.kind = ChildExit::Kind::NeverStarted, .detail = started.error().message});
    }
}

Result<> ChildProcess::startTree(const Launch& launch) {
    if (!launch.folder.isEmpty() && !QFileInfo(launch.folder).isDir()) {
        return failure(QString("The working folder %1 does not exist.").arg(launch.folder));
    }
    const auto program = findProgram(launch.program, launch.environment, launch.folder);
    if (!program) {
        qCDebug(processLog) << "The program was not found, or is not executable";
        return failure(program.error());
    }
    std::array<Result<Pipe>, 3> pipes{makePipe(), makePipe(), makePipe()};
    for (const Result<Pipe>& pipe : pipes) {
        if (!pipe) {
            return failure(pipe.error());
        }
    }
    const std::array<Descriptor, 3> childEnds{std::move(pipes[0]->readEnd), std::move(pipes[1]->writeEnd),
                                              std::move(pipes[2]->writeEnd)};
    const Launch found = program->launch(launch.arguments, launch.environment, launch.folder);
    return m_tree->start(launch, found, childEnds).map([&] {
        adoptStreams(*pipes[0], *pipes[1], *pipes[2]);
        qCDebug(processLog).noquote()
            << "Starting" << program->path << "as process" << m_tree->id() << "with"
            << launch.arguments.size() << (launch.arguments.size() == 1 ? "argument, in" : "arguments, in")
            << QDir(launch.folder).absolutePath();
    });
}

void ChildProcess::adoptStreams(Pipe& input, Pipe& output, Pipe& errorOutput) {
    m_input = std::make_unique<StreamWriter>(std::move(input.writeEnd));
    m_output = std::make_unique<StreamReader>(std::move(output.readEnd));
    m_errorOutput = std::make_unique<StreamReader>(std::move(errorOutput.readEnd));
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
    m_tree->kill();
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
        m_tree->terminate();
        m_stopTimer.start(waitAfterTerminating);
    } else if (m_hasHandedOver) {
        handleClosedStream();
    } else {
        m_tree->kill();
    }
}

void ChildProcess::handleExit(const ChildExit& exit) {
    if (exit.kind == ChildExit::Kind::NeverStarted) {
        qCDebug(processLog).noquote() << exit.detail;
        finishLater(exit);
        return;
    }
    const bool hasExited = exit.kind == ChildExit::Kind::Exited;
    qCDebug(processLog) << "Process" << m_tree->id()
                        << (hasExited ? "exited with status" : "was ended by signal") << exit.code;
    if (m_wasTerminated) {
        finishLater({.kind = ChildExit::Kind::Stopped});
    } else if (hasExited && exit.code == 0 && !m_hasStreamClosed && !m_stopTimer.isActive() &&
               m_input->hasReader()) {
        m_hasHandedOver = true;
    } else {
        finishLater(exit);
    }
}

void ChildProcess::finishLater(ChildExit exit) {
    m_tree->release();
    // Queued, since a slot may destroy the object that is calling us.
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

} // namespace toolsluice::platform

#include "core/mcp/upstream/stdio_upstream.h"

#include "core/json/json_scanner.h"
#include "core/mcp/wire/json_text.h"
#include "core/mcp/wire/replies.h"
#include "core/sandbox/sandbox.h"

#include <QPointer>

#include <algorithm>

namespace toolsluice::mcp {

namespace {

QString causeOf(const platform::ChildExit& exit, const QString& stopCause) {
    switch (exit.kind) {
    case platform::ChildExit::Kind::NeverStarted:
        return exit.detail;
    case platform::ChildExit::Kind::Exited:
        // Windows' own codes, as for a missing library, are looked up in hexadecimal.
        return QString("The server exited with status %1.")
            .arg(exit.code < 0 ? "0x" + QString::number(quint32(exit.code), 16).toUpper()
                               : QString::number(exit.code));
    case platform::ChildExit::Kind::Signalled:
        return QString("The server was ended by signal %1 (%2).")
            .arg(QString::number(exit.code), exit.detail);
    case platform::ChildExit::Kind::Stopped:
        break;
    }
    return stopCause;
}

} // namespace

StdioUpstream::StdioUpstream(CommandSource source) : m_source(std::move(source)) {
    using platform::ChildProcess;
    m_child.setParent(this);
    connect(&m_child, &ChildProcess::outputReceived, this,
            [this](const QByteArray& bytes) { deliverLines(m_framer.feed(bytes)); });
    connect(&m_child, &ChildProcess::errorOutputReceived, this, &StdioUpstream::keepStderr);
    connect(&m_child, &ChildProcess::drained, this, &Upstream::drained);
    connect(&m_child, &ChildProcess::streamClosed, this,
            [this] { stopBecause("The server closed its input or output, so it was stopped."); });
    connect(&m_child, &ChildProcess::finished, this, &StdioUpstream::finish);
}

StdioUpstream::~StdioUpstream() = default;

void StdioUpstream::start() {
    if (const Result<platform::Launch> launch = prepare()) {
        m_child.start(*launch);
    } else {
        QTimer::singleShot(0, this, [this, cause = launch.error().message] { emit ended(cause); });
    }
}

Result<platform::Launch> StdioUpstream::prepare() {
    platform::Launch launch = launchOf(m_source);
    if (!m_source.confinement) {
        return failure(m_source.confinement.error());
    }
    if (*m_source.confinement == nullptr) {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert(launch.environment);
        launch.environment = environment;
        return launch;
    }
    return sandbox::planFor(**m_source.confinement, launch).and_then([this](sandbox::Plan plan) {
        m_sandbox = std::make_unique<sandbox::Sandbox>(std::move(plan));
        connect(m_sandbox.get(), &sandbox::Sandbox::hostRefused, this, &Upstream::hostRefused,
                Qt::QueuedConnection);
        connect(m_sandbox.get(), &sandbox::Sandbox::breached, this, &StdioUpstream::kill);
        return m_sandbox->prepare();
    });
}

bool StdioUpstream::isOutdated() const {
    return m_sandbox && m_sandbox->isOutdated();
}

void StdioUpstream::send(const QByteArray& message) {
    // A call must not find a denied file that the user has just saved.
    if (const Result<> covered = m_sandbox ? m_sandbox->renewCovers() : Result<>(); !covered) {
        kill(covered.error().message);
        return;
    }
    m_child.writeLine(onOneLine(message));
}

void StdioUpstream::kill(const QString& cause) {
    m_stopCause = cause + " The server was stopped.";
    m_child.kill();
}

qint64 StdioUpstream::bytesToSend() const {
    return m_child.bytesToWrite();
}

void StdioUpstream::setReadingPaused(bool isPaused) {
    m_child.setOutputPaused(isPaused);
}

void StdioUpstream::stop() {
    stopBecause("The server was stopped.");
}

QString StdioUpstream::recentStderr() const {
    return m_stderr.text();
}

bool StdioUpstream::deliverLines(const std::vector<Line>& lines) {
    return std::ranges::all_of(lines, [this](const Line& line) {
        return line.isOversized ? deliverOversized(line) : deliverLine(line.bytes);
    });
}

bool StdioUpstream::deliverLine(const QByteArray& line) {
    const std::vector<ServerMessage> messages = scanServerMessages(line);
    if (messages.empty()) {
        return keepStderr(line.left(platform::RecentOutput::capacity / 2) + '\n');
    }
    return std::ranges::all_of(messages, [this](const ServerMessage& message) { return deliver(message); });
}

bool StdioUpstream::deliverOversized(const Line& line) {
    const QString problem =
        QString("The server sent a message larger than the limit of %1 MB.").arg(maxServerMessageBytes >> 20);
    if (const auto id = idOfCutMessage(line.bytes, line.tail)) {
        const QByteArray error = errorReply(*id, ErrorCode::InternalError, problem);
        if (!valueAt(line.bytes, {"method"})) {
            return deliverLine(error);
        }
        send(error);
    } else if (line.bytes.startsWith('{') && !valueAt(line.bytes, {"method"})) {
        // The id is unknown, so some request would never be answered.
        stopBecause(problem);
    }
    return keepStderr(problem.toUtf8() + '\n');
}

bool StdioUpstream::deliver(const ServerMessage& message) {
    const QPointer<QObject> self(this);
    emit messageReceived(message);
    return !self.isNull();
}

bool StdioUpstream::keepStderr(const QByteArray& bytes) {
    if (bytes.isEmpty()) {
        return true;
    }
    m_stderr.append(bytes);
    const QPointer<QObject> self(this);
    emit stderrReceived(bytes);
    return !self.isNull();
}

void StdioUpstream::stopBecause(const QString& cause) {
    if (m_stopCause.isEmpty()) {
        m_stopCause = cause;
        m_child.stop();
    }
}

void StdioUpstream::finish(const platform::ChildExit& exit) {
    if (deliverLines(m_framer.feed(exit.lastOutput)) && deliverLines(m_framer.finish()) &&
        keepStderr(exit.lastErrorOutput)) {
        const bool hasFailed = m_sandbox && exit.kind == platform::ChildExit::Kind::Exited;
        const auto notStarted = hasFailed ? m_sandbox->whyNotStarted(recentStderr()) : std::nullopt;
        emit ended(notStarted  ? "The server was not started. " + *notStarted
                   : hasFailed ? causeOf(exit, m_stopCause) + " It ran in its sandbox."
                               : causeOf(exit, m_stopCause));
    }
}

} // namespace toolsluice::mcp

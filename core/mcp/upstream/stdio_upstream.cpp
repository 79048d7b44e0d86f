#include "core/mcp/upstream/stdio_upstream.h"

#include "core/json/json_scanner.h"
#include "core/mcp/wire/json_text.h"
#include "core/mcp/wire/replies.h"

#include <QPointer>
#include <QRegularExpression>
#include <QStringDecoder>

#include <algorithm>

namespace toolsluice::mcp {

namespace {

constexpr qsizetype keptStderrBytes = 8192;

QString causeOf(const platform::ChildExit& exit, const QString& stopCause) {
    switch (exit.kind) {
    case platform::ChildExit::Kind::NeverStarted:
        return exit.detail;
    case platform::ChildExit::Kind::Exited:
        return QString("The server exited with status %1.").arg(exit.code);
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

void StdioUpstream::start() {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (auto variable = m_source.environment.cbegin(); variable != m_source.environment.cend(); ++variable) {
        environment.insert(variable.key(), variable.value());
    }
    m_child.start({m_source.program, m_source.arguments, environment, m_source.folder});
}

void StdioUpstream::send(const QByteArray& message) {
    m_child.writeLine(onOneLine(message));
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
    // Either end may fall inside a character: the start is skipped, and the decoder holds back the end.
    const auto* start =
        std::find_if(m_stderr.cbegin(), m_stderr.cend(), [](char c) { return (c & 0xC0) != 0x80; });
    QString text = QStringDecoder(QStringDecoder::Utf8).decode(QByteArrayView(start, m_stderr.cend()));
    static const QRegularExpression colours(R"(\x1B\[[0-9;]*m)");
    return text.remove(colours);
}

bool StdioUpstream::deliverLines(const std::vector<Line>& lines) {
    return std::ranges::all_of(lines, [this](const Line& line) {
        return line.isOversized ? deliverOversized(line) : deliverLine(line.bytes);
    });
}

bool StdioUpstream::deliverLine(const QByteArray& line) {
    const std::vector<ServerMessage> messages = scanServerMessages(line);
    if (messages.empty()) {
        return keepStderr(line.left(keptStderrBytes / 2) + '\n');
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
    m_stderr = (m_stderr + bytes.right(keptStderrBytes)).right(keptStderrBytes);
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
        emit ended(causeOf(exit, m_stopCause));
    }
}

} // namespace toolsluice::mcp

#pragma once

#include "core/base/result.h"

#include <QObject>

#include <chrono>
#include <memory>
#include <optional>

namespace toolsluice::platform {

class OutputWatch;
class StreamReader;
class StreamWriter;

enum class StandardStream { Input, Output, Error };

/// A command's main() calls this before it reads or prints. From then on the streams carry bytes unchanged.
/// Returns the arguments, without the program.
QStringList beginCommand(int argc, char** argv);

bool isTerminal(StandardStream stream);

/// Blocks until it is written. A reader that has seen enough, such as `head`, is no fault.
Result<> writeLineToStdout(QByteArrayView line);
void writeLineToStderr(QByteArrayView line);

/// Sleeps. Returns false at once when nobody reads stdout any more, as after `| head`.
bool pauseWhileOutputIsRead(std::chrono::milliseconds pause);

/// Writes text that may be lost to stderr, which many clients never read. It waits briefly for a slow reader,
/// and not at all for one that has stalled. What finds no room is dropped. Any thread may call it.
void offerToStderr(QByteArrayView bytes);

/// This process's stdin and stdout on the event loop, be they pipes, sockets, files or terminals.
/// Reading starts with the event loop. Make at most one.
class StandardStreams : public QObject {
    Q_OBJECT

public:
    explicit StandardStreams(QObject* parent = nullptr);
    ~StandardStreams() override;

    /// Never blocks: what stdout does not take at once is queued. Wait for drained() before exiting.
    void write(const QByteArray& bytes);
    /// Writes `line` and a line feed, without copying it.
    void writeLine(const QByteArray& line);
    qint64 bytesToWrite() const;
    /// After outputClosed(): why, unless the reader has simply gone.
    std::optional<Error> outputError() const;

    void setReadingPaused(bool isPaused);

signals:
    void received(const QByteArray& bytes);
    void inputEnded();
    /// Bytes had to be queued, and now none are.
    void drained();
    /// Nobody reads stdout any more. What was queued, and all later writes, are dropped.
    void outputClosed();

private:
    std::unique_ptr<StreamReader> m_input;
    std::unique_ptr<StreamWriter> m_output;
    std::unique_ptr<OutputWatch> m_watch;
};

} // namespace toolsluice::platform

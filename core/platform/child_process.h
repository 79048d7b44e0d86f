#pragma once

#include "core/base/result.h"

#include <QProcess>
#include <QTimer>

#include <memory>

namespace toolsluice::platform {

struct Pipe;
class ProcessTree;
class StreamReader;
class StreamWriter;

struct Launch {
    /// It is looked for with findProgram().
    QString program;
    QStringList arguments;
    /// The child gets these variables and no others.
    QProcessEnvironment environment;
    QString folder;
    /// Open descriptors that the child gets under the same numbers. Not on Windows.
    QList<int> inherited;
};

struct ChildExit {
    enum class Kind { NeverStarted, Exited, Signalled, Stopped };

    Kind kind = Kind::Exited;
    /// The exit status, or the number of the signal.
    int code = 0;
    /// Why it never started, as a sentence; or the name of the signal.
    QString detail;
    /// The output that had not been read when the child ended.
    QByteArray lastOutput;
    QByteArray lastErrorOutput;
};

/// A child in a process group or a job of its own. The whole group ends when the child does, when this object
/// is destroyed, and when our process ends, however that happens. On Linux a descendant that leaves the group
/// ends with the last session of the same program, unless it clears its environment. A child that exits with
/// status 0 and leaves its streams to a descendant lasts as long as they do.
/// Signals come from the event loop only, and a slot may destroy the object.
class ChildProcess : public QObject {
    Q_OBJECT

public:
    ChildProcess();
    ~ChildProcess() override;

    /// Call it only once. A failure arrives as finished().
    void start(const Launch& launch);

    void writeLine(const QByteArray& line);
    qint64 bytesToWrite() const;
    /// Pauses reading the child's stdout. Its stderr is still read.
    void setOutputPaused(bool isPaused);

    /// For a child that reads nothing.
    void closeInput();
    /// Ends the group at once. finished() follows.
    void kill();
    /// Closes its stdin; then, after a wait each, terminates and kills the group.
    void stop();

signals:
    void outputReceived(const QByteArray& bytes);
    void errorOutputReceived(const QByteArray& bytes);
    void drained();
    /// It closed its stdin or its stdout, as it also does just before finished().
    void streamClosed();
    void finished(const toolsluice::platform::ChildExit& exit);

private:
    Result<> startTree(const Launch& launch);
    void adoptStreams(Pipe& input, Pipe& output, Pipe& errorOutput);
    void handleClosedStream();
    void escalate();
    void handleExit(const ChildExit& exit);
    void finishLater(ChildExit exit);

    std::unique_ptr<ProcessTree> m_tree;
    std::unique_ptr<StreamWriter> m_input;
    std::unique_ptr<StreamReader> m_output;
    std::unique_ptr<StreamReader> m_errorOutput;
    QTimer m_stopTimer;
    bool m_isOutputPaused = false;
    bool m_wasTerminated = false;
    /// The child has exited, and a descendant has its streams.
    bool m_hasHandedOver = false;
    bool m_hasStreamClosed = false;
};

} // namespace toolsluice::platform

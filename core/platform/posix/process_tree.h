#pragma once

#include "core/platform/child_process.h"
#include "core/platform/posix/descriptor.h"

namespace toolsluice::platform {

/// A child and its descendants, as a process group with a watchdog.
class ProcessTree : public QObject {
    Q_OBJECT

public:
    explicit ProcessTree(QObject* parent);
    ~ProcessTree() override;

    /// `found` is `asked` as findProgram() made it. The child gets `streams` as its stdin, stdout and stderr.
    Result<> start(const Launch& asked, Launch found, const std::array<Descriptor, 3>& streams);
    qint64 id() const { return m_group; }

    /// Asks them to end.
    void terminate() const;
    void kill() const;
    /// Kills them, and never signals them again.
    void release();

signals:
    void childEnded(const toolsluice::platform::ChildExit& exit);

private:
    Result<> startWatchdog(const QString& markerVariable);
    void signalGroup(int signal) const;

    QProcess m_process;
    QProcess m_watchdog;
    /// The watchdog ends the group when this closes.
    Descriptor m_watchdogPipe;
    qint64 m_group = 0;
};

} // namespace toolsluice::platform

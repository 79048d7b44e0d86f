#pragma once

#include "core/platform/child_process.h"
#include "core/platform/windows/descriptor.h"

namespace toolsluice::platform {

/// A child and its descendants, as a job that the system ends when its last handle closes.
class ProcessTree : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;
    ~ProcessTree() override;

    /// `found` is `asked` as findProgram() made it. The child gets `streams` as its stdin, stdout and stderr.
    Result<> start(const Launch& asked, Launch found, const std::array<Descriptor, 3>& streams);
    qint64 id() const { return GetProcessId(m_process.get()); }

    /// A program without a window or a console cannot be asked to end, except by closing its stdin.
    void terminate() const {}
    void kill() const;
    /// Kills them, and never signals them again.
    void release();

signals:
    void childEnded(const toolsluice::platform::ChildExit& exit);

private:
    void reportExit();

    win32::Handle m_job;
    win32::Handle m_process;
    HANDLE m_wait = nullptr;
};

} // namespace toolsluice::platform

#pragma once

#include "core/platform/recent_output.h"
#include "core/sandbox/sandbox.h"

#include <QLockFile>
#include <QTemporaryDir>

namespace toolsluice::sandbox {

/// Downloads a package in a sandbox of its own, into a folder that no server has written to yet.
/// Destroying it cancels, and the next fetch goes on from there.
/// The slot of finished() may destroy it.
class PackageFetch : public QObject {
    Q_OBJECT

public:
    explicit PackageFetch(Download download);

    void start();
    QString recentOutput() const { return m_output.text(); }

signals:
    void outputReceived(const QByteArray& bytes);
    /// Once, from the event loop.
    void finished(const std::optional<toolsluice::Error>& error);

private:
    Result<platform::Launch> prepare();
    void keepOutput(const QByteArray& bytes);
    Result<> outcomeOf(const platform::ChildExit& exit);

    Download m_download;
    /// Its holder works in the folder that outlasts a gateway. Any other fetch gets a temporary one.
    QLockFile m_lock;
    std::unique_ptr<QTemporaryDir> m_temporary;
    QString m_scratch;
    std::unique_ptr<Sandbox> m_sandbox;
    platform::ChildProcess m_child;
    platform::RecentOutput m_output;
    std::optional<Refusal> m_refusal;
};

} // namespace toolsluice::sandbox

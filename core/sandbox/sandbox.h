#pragma once

#include "core/platform/file_system.h"
#include "core/platform/path_watcher.h"
#include "core/sandbox/plan.h"

namespace toolsluice::sandbox {

class Proxy;

/// What one confined child needs of the gateway while it runs: its way out, and covers that stay in place.
class Sandbox : public QObject {
    Q_OBJECT

public:
    explicit Sandbox(Plan plan);
    ~Sandbox() override;

    /// Call it once, and start the result as a ChildProcess.
    Result<platform::Launch> prepare();
    /// Once the child has ended: why the program in it never started.
    std::optional<QString> whyNotStarted(const QString& errorOutput) {
        return m_confiner.whyNotStarted(errorOutput);
    }

    /// Covers each denied file that was made or replaced since. While none was, it costs one stat() for each.
    Result<> renewCovers();

signals:
    void hostRefused(const toolsluice::sandbox::Refusal& refusal);
    /// A denied file has come into reach, so the child must end at once.
    void breached(const QString& cause);

private:
    std::vector<platform::FileStatus> statusOfWatched() const;

    Plan m_plan;
    platform::Confiner m_confiner;
    std::unique_ptr<Proxy> m_proxy;
    std::unique_ptr<platform::PathWatcher> m_watcher;
    /// Of the view's watched paths, when the covers were last in place.
    std::vector<platform::FileStatus> m_statuses;
    bool m_isReady = false;
};

} // namespace toolsluice::sandbox

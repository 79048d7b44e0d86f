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
    /// Whether a listed file or folder has been made or replaced since the start. It costs one stat() for
    /// each.
    bool isOutdated() const { return identitiesOfRoots() != m_roots; }

signals:
    void hostRefused(const toolsluice::sandbox::Refusal& refusal);
    /// A denied file has come into reach, so the child must end at once.
    void breached(const QString& cause);

private:
    std::vector<platform::FileStatus> statusOfWatched() const;
    std::vector<platform::FileIdentity> identitiesOfRoots() const;
    /// Returns whether any cover among them is new, or has another file under it.
    bool noteCovers(const std::vector<platform::Mount>& mounts);

    Plan m_plan;
    platform::Confiner m_confiner;
    std::unique_ptr<Proxy> m_proxy;
    std::unique_ptr<platform::PathWatcher> m_watcher;
    /// Of the view's watched paths, when the covers were last in place.
    std::vector<platform::FileStatus> m_statuses;
    std::vector<platform::FileIdentity> m_roots = identitiesOfRoots();
    /// By path, the file that each cover was put on.
    QHash<QString, platform::FileStatus> m_covered;
    bool m_isReady = false;
};

} // namespace toolsluice::sandbox

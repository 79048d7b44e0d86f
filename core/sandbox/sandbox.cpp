#include "core/sandbox/sandbox.h"

#include "core/sandbox/network/proxy.h"

#include <QFile>

namespace toolsluice::sandbox {

namespace {

/// bubblewrap cannot mount a link, and a file's status does not tell whether a link to it was replaced.
bool pinsLinks(const std::vector<platform::Mount>& mounts) {
    return std::ranges::count(mounts, platform::Mount::Kind::PinnedLink, &platform::Mount::kind) > 0;
}

} // namespace

Sandbox::Sandbox(Plan plan) : m_plan(std::move(plan)), m_statuses(statusOfWatched()) {
    noteCovers(m_plan.view.mounts);
    if (m_plan.network) {
        m_proxy = std::make_unique<Proxy>(m_plan.proxy, m_plan.network->ports.first());
        connect(&m_confiner, &platform::Confiner::listenerOpened, m_proxy.get(), &Proxy::addListener);
        connect(&m_confiner, &platform::Confiner::nameSocketOpened, m_proxy.get(), &Proxy::addNameSocket);
        connect(&m_confiner, &platform::Confiner::connectionFailed, m_proxy.get(),
                &Proxy::noteFailedConnection);
        connect(m_proxy.get(), &Proxy::refused, this, &Sandbox::hostRefused);
    }
    if (!m_plan.view.watched.isEmpty()) {
        m_watcher = std::make_unique<platform::PathWatcher>();
        m_watcher->watchAll(m_plan.view.watched);
        connect(m_watcher.get(), &platform::PathWatcher::mayHaveChanged, this, [this] {
            if (const Result<> renewed = renewCovers(); !renewed) {
                emit breached(renewed.error().message);
            }
        });
    }
    connect(&m_confiner, &platform::Confiner::ready, this, [this] {
        m_isReady = true;
        const std::vector<platform::Mount>& mounts = m_plan.view.mounts;
        m_confiner.proceed((pinsLinks(mounts) ? m_confiner.renewCovers(mounts) : Result<>()).and_then([this] {
            return renewCovers();
        }));
    });
}

Sandbox::~Sandbox() = default;

Result<platform::Launch> Sandbox::prepare() {
    // bubblewrap takes 9,000 words, and reads all mounts again for each that it adds.
    constexpr std::size_t maxMounts = 1500;
    if (m_plan.view.mounts.size() > maxMounts) {
        return failure(
            QString("The sandbox would need %1 mounts, and can have %2. Where a denied pattern matches "
                    "many files, deny their folder.")
                .arg(m_plan.view.mounts.size())
                .arg(maxMounts));
    }
    for (const platform::Mount& mount : m_plan.view.mounts) {
        if (const Result<> made =
                mount.isOwnFolder() ? platform::makePrivateFolder(mount.source) : Result<>();
            !made) {
            return failure(made.error());
        }
    }
    return m_confiner.prepare({m_plan.view.mounts, m_plan.network}, m_plan.launch);
}

std::vector<platform::FileStatus> Sandbox::statusOfWatched() const {
    std::vector<platform::FileStatus> statuses;
    for (const QString& path : m_plan.view.watched) {
        statuses.push_back(platform::fileStatus(path));
    }
    return statuses;
}

std::vector<platform::FileIdentity> Sandbox::identitiesOfRoots() const {
    std::vector<platform::FileIdentity> identities;
    for (const QString& path : m_plan.view.roots) {
        identities.push_back(platform::fileStatus(path).identity);
    }
    return identities;
}

bool Sandbox::noteCovers(const std::vector<platform::Mount>& mounts) {
    QHash<QString, platform::FileStatus> covered;
    for (const platform::Mount& mount : mounts) {
        if (mount.isCover) {
            // A new file may get the number of one that was deleted, so its times count too.
            covered[mount.path] = platform::fileStatus(mount.path);
        }
    }
    return std::exchange(m_covered, covered) != covered;
}

Result<> Sandbox::renewCovers() {
    std::vector<platform::FileStatus> statuses = statusOfWatched();
    if (!m_isReady || statuses == m_statuses) {
        return {};
    }
    const View now = viewFor(m_plan.confinement, m_plan.request);
    if (now.watched != m_plan.view.watched) {
        // What is added was not compared, so the next look takes it for changed.
        m_plan.view.watched << now.watched;
        m_plan.view.watched.removeDuplicates();
        m_watcher->watchAll(m_plan.view.watched);
    }
    const bool hasLinks = pinsLinks(now.mounts);
    return (noteCovers(now.mounts) || hasLinks ? m_confiner.renewCovers(now.mounts) : Result<>())
        .map([&] { m_statuses = std::move(statuses); })
        .or_else([this](const Error&) { m_covered.clear(); });
}

} // namespace toolsluice::sandbox

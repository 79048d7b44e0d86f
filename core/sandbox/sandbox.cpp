#include "core/sandbox/sandbox.h"

#include "core/sandbox/network/proxy.h"

#include <QFile>

namespace toolsluice::sandbox {

Sandbox::Sandbox(Plan plan) : m_plan(std::move(plan)), m_statuses(statusOfWatched()) {
    if (m_plan.network) {
        m_proxy = std::make_unique<Proxy>(m_plan.proxy, m_plan.network->ports.first());
        connect(&m_confiner, &platform::Confiner::listenerOpened, m_proxy.get(), &Proxy::addListener);
        connect(&m_confiner, &platform::Confiner::nameSocketOpened, m_proxy.get(), &Proxy::addNameSocket);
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
        // bubblewrap cannot mount a link.
        const std::vector<platform::Mount>& mounts = m_plan.view.mounts;
        const bool pinsLinks =
            std::ranges::count(mounts, platform::Mount::Kind::PinnedLink, &platform::Mount::kind) > 0;
        m_confiner.proceed((pinsLinks ? m_confiner.renewCovers(mounts) : Result<>()).and_then([this] {
            return renewCovers();
        }));
    });
}

Sandbox::~Sandbox() = default;

Result<platform::Launch> Sandbox::prepare() {
    for (const platform::Mount& mount : m_plan.view.mounts) {
        const bool isOurs = mount.kind == platform::Mount::Kind::Writable && !mount.showsRealFiles();
        if (const Result<> made = isOurs ? platform::makePrivateFolder(mount.source) : Result<>(); !made) {
            return failure(made.error());
        }
    }
    return m_confiner.prepare({m_plan.view.mounts, m_plan.network}, m_plan.launch);
}

std::vector<platform::FileStatus> Sandbox::statusOfWatched() const {
    std::vector<platform::FileStatus> statuses;
    for (const QString& path : m_plan.view.watched) {
        statuses.push_back(platform::fileStatus(QFile::encodeName(path)));
    }
    return statuses;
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
    return m_confiner.renewCovers(now.mounts).map([&] { m_statuses = std::move(statuses); });
}

} // namespace toolsluice::sandbox

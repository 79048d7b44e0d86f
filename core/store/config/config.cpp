#include "core/store/config/config.h"

#include "core/base/files.h"
#include "core/platform/file_system.h"
#include "core/store/config/config_format.h"

#include <QFile>

#include <algorithm>

namespace toolsluice::store {

namespace {

constexpr qint64 maxConfigBytes = qint64{16} * 1024 * 1024;

template <typename Servers>
auto* findByName(Servers& servers, const QString& name) {
    const auto found = std::ranges::find(servers, name, &Server::name);
    return found == servers.end() ? nullptr : &*found;
}

template <typename Grants>
auto* findByLabel(Grants& grants, const QString& server, const QString& label) {
    const auto found = std::ranges::find_if(
        grants, [&](const Grant& grant) { return grant.server == server && grant.label == label; });
    return found == grants.end() ? nullptr : &*found;
}

Result<Config> configIn(const FileWatch& watch, const Home& home) {
    if (watch.isMissing()) {
        return Config();
    }
    return watch.content().and_then([&](const QByteArray& bytes) { return parseConfig(bytes, home); });
}

} // namespace

const Server* Config::findServer(const QString& name) const {
    return findByName(servers, name);
}

Server* Config::findServer(const QString& name) {
    return findByName(servers, name);
}

const Server* Config::findUnregistered(const QString& name) const {
    return findByName(unregistered, name);
}

const Server* Config::findKnownServer(const QString& name) const {
    const Server* registered = findServer(name);
    return registered != nullptr ? registered : findUnregistered(name);
}

const Grant* Config::findGrant(const QString& server, const QString& label) const {
    return findByLabel(grants, server, label);
}

Grant* Config::findGrant(const QString& server, const QString& label) {
    return findByLabel(grants, server, label);
}

std::vector<Grant> Config::grantsOf(const QString& server) const {
    std::vector<Grant> found;
    std::ranges::copy_if(grants, std::back_inserter(found),
                         [&](const Grant& grant) { return grant.server == server; });
    return found;
}

Result<Config> readConfig(const Home& home) {
    FileWatch watch(home.configPath(), maxConfigBytes);
    watch.refresh();
    return configIn(watch, home);
}

Result<> editConfig(const Home& home, const std::function<Result<>(Config&)>& change) {
    QFile lock(home.dataFolder() + "/config.lock");
    const Result<Config> before =
        home.create().and_then([&] { return platform::lockExclusively(lock); }).and_then([&] {
            return readConfig(home);
        });
    if (!before) {
        return failure(before.error());
    }
    Config after = *before;
    if (Result<> changed = change(after); !changed || after == *before) {
        return changed;
    }
    const QByteArray bytes = writeConfig(after, home);
    // A file that we could not read back would stop every gateway.
    if (const Result<Config> readBack = parseConfig(bytes, home); !readBack) {
        return failure("The change was not saved, since it would break the file. " +
                       readBack.error().message);
    }
    return writeFileAtomically(home.configPath(), bytes, NewFileAccess::OwnerOnly);
}

LiveConfig::LiveConfig(const Home& home) : m_home(home), m_watch(home.configPath(), maxConfigBytes) {}

Result<std::shared_ptr<const Config>> LiveConfig::current() {
    if (m_watch.refresh()) {
        m_config = configIn(m_watch, m_home).map([](Config config) {
            return std::make_shared<const Config>(std::move(config));
        });
    }
    return m_config;
}

} // namespace toolsluice::store

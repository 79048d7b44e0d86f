#include "core/store/config/built_in_servers.h"

#include "core/effects/built_in_tools.h"
#include "core/platform/file_system.h"
#include "core/store/config/grants.h"
#include "core/store/config/servers.h"
#include "core/store/policies/policy_files.h"

#include <QDateTime>
#include <QFile>

namespace toolsluice::store {

namespace {

constexpr QLatin1String builtInSuffix("-built-in");

bool isKeptForBuiltInServer(const QString& name) {
    return name.endsWith(builtInSuffix, Qt::CaseInsensitive) && checkServerName(name) &&
           !effects::BuiltInTools::of(name.chopped(builtInSuffix.size()).toLower()).definitions().empty();
}

} // namespace

QString builtInServerName(const QString& client) {
    return client + builtInSuffix;
}

const Server* findBuiltInServer(const Config& config, const QString& client) {
    const Server* server = config.findServer(builtInServerName(client));
    return server != nullptr && server->builtIn ? server : nullptr;
}

std::optional<QString> clientOfBuiltInServer(const Home& home, const QString& server) {
    if (!server.endsWith(builtInSuffix)) {
        return std::nullopt;
    }
    const QString client = server.chopped(builtInSuffix.size());
    const Result<Config> config = readConfig(home);
    return config && findBuiltInServer(*config, client) != nullptr ? std::optional(client) : std::nullopt;
}

const Server* findMcpServer(const Config& config, const QString& name) {
    const Server* server = config.findServer(name);
    return server != nullptr && !server->builtIn ? server : nullptr;
}

Result<> checkNotBuiltIn(const Config& config, const QString& name) {
    const Server* server = config.findServer(name);
    if (server != nullptr ? server->builtIn.has_value() : isKeptForBuiltInServer(name)) {
        return failure(QString("'%1' stands for a client's built-in tools, whose calls come only through its "
                               "hook. It is not an MCP server.")
                           .arg(name));
    }
    return {};
}

Result<> addBuiltInServer(const Home& home, const BuiltIn& builtIn, const QString& grant) {
    const QString name = builtInServerName(builtIn.client);
    const auto add = [&](Config& config) -> Result<> {
        if (findBuiltInServer(config, builtIn.client) == nullptr) {
            return addServerTo(config, {.name = name, .recommendsOnFirstContact = true, .builtIn = builtIn});
        }
        config.findServer(name)->builtIn = builtIn;
        return {};
    };
    return editConfig(home, add)
        .and_then([&] { return ensureGrant(home, name, grant); })
        .and_then([&](const Grant&) {
            return ensureRecommendedPolicy(home, name,
                                           effects::BuiltInTools::of(builtIn.client).definitions());
        })
        .map([](const QString&) {});
}

Result<> noteHookRemoved(const Home& home, const QString& client) {
    QFile::remove(hookStampPath(home, client));
    return editConfig(home, [&](Config& config) -> Result<> {
        if (Server* server = config.findServer(builtInServerName(client));
            server != nullptr && server->builtIn) {
            server->builtIn->hookedFolder.clear();
        }
        return {};
    });
}

QString hookStampPath(const Home& home, const QString& client) {
    return home.dataFolder() + "/hooks/" + client;
}

Result<> noteHookRun(const Home& home, const QString& client, Instant now) {
    QFile stamp(hookStampPath(home, client));
    const auto time = QDateTime::fromMSecsSinceEpoch(
        std::chrono::floor<std::chrono::milliseconds>(now.time_since_epoch()).count(), Qt::UTC);
    return platform::makePrivateFolder(home.dataFolder() + "/hooks").and_then([&]() -> Result<> {
        if (!stamp.open(QIODevice::Append) || !stamp.setFileTime(time, QFile::FileModificationTime)) {
            return failure(QString("Cannot write %1: %2.").arg(stamp.fileName(), stamp.errorString()));
        }
        return {};
    });
}

std::optional<Instant> lastHookRun(const Home& home, const QString& client) {
    const platform::FileStatus status = platform::fileStatus(hookStampPath(home, client));
    return status.kind == platform::FileStatus::Kind::Present ? std::optional(status.modified) : std::nullopt;
}

} // namespace toolsluice::store

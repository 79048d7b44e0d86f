#include "core/clients/survey.h"

#include "core/clients/config_file.h"
#include "core/mcp/upstream/source.h"
#include "core/platform/paths.h"
#include "core/store/config/servers.h"

#include <QDir>

namespace toolsluice::clients {

namespace {

/// Equal command and arguments, or URL. A relative path means another file in another folder.
bool isSameServer(const mcp::ServerSource& one, const mcp::ServerSource& other) {
    const auto* command = std::get_if<mcp::CommandSource>(&one);
    const auto* otherCommand = std::get_if<mcp::CommandSource>(&other);
    if (command == nullptr || otherCommand == nullptr) {
        return one.index() == other.index() &&
               std::get<mcp::UrlSource>(one).url == std::get<mcp::UrlSource>(other).url;
    }
    return command->program == otherCommand->program && command->arguments == otherCommand->arguments &&
           (command->folder == otherCommand->folder ||
            !(mcp::namesRelativePath(*command) || mcp::namesRelativePath(*otherCommand)));
}

Status statusOf(const Entry& entry, const Setting& setting, const store::Config& config) {
    if (!entry.wrapping) {
        return entry.obstacle.isEmpty() ? Status::Unprotected : Status::Unsupported;
    }
    const Wrapping& wrapping = *entry.wrapping;
    if (QDir::isAbsolutePath(wrapping.program) && QFileInfo(wrapping.program) != QFileInfo(setting.program)) {
        return Status::Moved;
    }
    const store::Grant* grant = config.findGrant(wrapping.server, wrapping.grant);
    const bool usesOurStore =
        !wrapping.server.isEmpty() && wrapping.homeArguments == setting.home.clientArguments();
    const bool isCutOff =
        config.findServer(wrapping.server) == nullptr || (grant != nullptr && grant->isRevoked);
    return usesOurStore && isCutOff ? Status::CutOff : Status::Protected;
}

/// Gives each server its name, so that one server has one name and two never share one.
class Namer {
public:
    explicit Namer(store::Config config) : m_taken(std::move(config)) {}

    void reserve(const FoundServer& found) {
        if (found.resolved && !found.server.isEmpty()) {
            m_taken.servers.push_back({.name = found.server, .source = found.resolved->source});
        }
    }

    QString nameFor(const QString& entryName, const mcp::ServerSource& source) {
        for (const store::Server& server : m_taken.servers) {
            if (isSameServer(server.source, source)) {
                return server.name;
            }
        }
        QString name = store::unusedServerName(m_taken, entryName);
        m_taken.servers.push_back({.name = name, .source = source});
        return name;
    }

private:
    store::Config m_taken;
};

FoundFile readFoundFile(const ConfigFile& file, const Setting& setting, const store::Config& config) {
    const Result<Document> document = readDocument(file.path);
    if (!document) {
        return {.file = file, .problem = document.error()};
    }
    FoundFile found{.file = file};
    for (Entry& entry : readEntries(*document, *file.client)) {
        FoundServer server{.status = statusOf(entry, setting, config)};
        if (entry.source) {
            server.resolved = resolveSource(entry, file, setting.places.environment);
        }
        server.server = entry.wrapping ? entry.wrapping->server : QString();
        server.entry = std::move(entry);
        found.servers.push_back(std::move(server));
    }
    if (!found.servers.empty()) {
        found.problem = writeObstacle(file.path);
        found.isTrackedByGit = isTrackedByGit(file.path);
    }
    return found;
}

} // namespace

QString nameOf(Status status) {
    switch (status) {
    case Status::Protected:
        return "protected";
    case Status::Unprotected:
        return "unprotected";
    case Status::Moved:
        return "moved";
    case Status::CutOff:
        return "cut-off";
    case Status::Unsupported:
        break;
    }
    return "unsupported";
}

bool mayNeedSignIn(const FoundServer& server) {
    const auto* remote = server.resolved ? std::get_if<mcp::UrlSource>(&server.resolved->source) : nullptr;
    if (remote == nullptr || server.status != Status::Unprotected || !server.resolved->isComplete) {
        return false;
    }
    return !remote->hasAuthorizationHeader();
}

Setting currentSetting(const store::Home& home, const store::Config& config) {
    return {home, platform::pathOf(platform::OwnProgram::Commands), {.added = config.settings.clientPlaces}};
}

std::vector<FoundFile> survey(const Setting& setting, const store::Config& config) {
    std::vector<FoundFile> files;
    Namer namer(config);
    for (const ConfigFile& file : findConfigFiles(setting.places)) {
        files.push_back(readFoundFile(file, setting, config));
        std::ranges::for_each(files.back().servers, [&](const FoundServer& found) { namer.reserve(found); });
    }
    for (FoundFile& file : files) {
        for (FoundServer& found : file.servers) {
            if (found.status == Status::Unprotected && found.resolved) {
                found.server = namer.nameFor(found.entry.name, found.resolved->source);
            }
            const store::Server* server = config.findServer(found.server);
            found.isRegistered = server != nullptr;
            if (server != nullptr && found.status == Status::Protected && found.resolved &&
                found.resolved->isComplete) {
                found.update = editToMatch(found.resolved->source, server->source);
            }
        }
    }
    return files;
}

std::optional<QString> buildFolderWarning(const QString& program) {
    if (!QFileInfo(program).dir().exists("../CMakeCache.txt")) {
        return std::nullopt;
    }
    return QString(
               "Toolsluice is running from a build folder. Protected servers stop working if %1 is moved or "
               "removed, so install it first, or restore your clients before you clean up.")
        .arg(program);
}

} // namespace toolsluice::clients

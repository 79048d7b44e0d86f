#include "core/clients/survey.h"

#include "core/clients/config_file.h"
#include "core/clients/git.h"
#include "core/clients/obstacles.h"
#include "core/clients/precedence.h"
#include "core/clients/server_names.h"
#include "core/clients/unknown_shapes.h"
#include "core/platform/paths.h"
#include "core/store/config/built_in_servers.h"

#include <QDir>

namespace toolsluice::clients {

namespace {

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
        store::findMcpServer(config, wrapping.server) == nullptr || (grant != nullptr && grant->isRevoked);
    if (!entry.obstacle.isEmpty()) {
        return Status::Shadowed;
    }
    return usesOurStore && isCutOff ? Status::CutOff : Status::Protected;
}

/// The gateway gets the entry's variables too, and finds its store by them.
QString obstacleInVariables(const mcp::ServerSource& source, const Setting& setting) {
    const auto* command = std::get_if<mcp::CommandSource>(&source);
    if (command == nullptr || !setting.home.clientArguments().isEmpty()) {
        return {};
    }
    QProcessEnvironment gateways = setting.places.environment;
    for (auto variable = command->environment.begin(); variable != command->environment.end(); ++variable) {
        gateways.insert(variable.key(), *variable);
    }
    const bool movesHome = std::ranges::any_of(platform::folderVariables(), [&](const QString& name) {
        return QFileInfo(gateways.value(name)) != QFileInfo(setting.places.environment.value(name));
    });
    if (!movesHome && command->environment.value("TOOLSLUICE_HOME").isEmpty()) {
        return {};
    }
    if (platform::thisSystem == System::Windows) {
        return "It changes USERPROFILE, APPDATA, LOCALAPPDATA or TOOLSLUICE_HOME, so the gateway would not "
               "find its "
               "policies. Take that out, or set it in a script that starts the server.";
    }
    return "It sets HOME or TOOLSLUICE_HOME, so the gateway would not find its policies. Set that with the "
           "\"env\" program, as part of its command.";
}

FoundServer foundServerOf(Entry entry, const ConfigFile& file, const Setting& setting,
                          const store::Config& config) {
    entry.isDisabled = entry.isDisabled || file.isSwitchedOff;
    if (const QString server = serverAtEndpoint(entry, config); !server.isEmpty()) {
        entry.obstacle.clear();
        return {.entry = std::move(entry), .status = Status::Protected, .server = server};
    }
    if (!entry.wrapping && file.origin != Origin::User) {
        entry.obstacle = file.origin == Origin::Plugin
                             ? "A plugin or extension supplies it, and an update would undo the change. "
                               "Switch that off, and add the server yourself."
                             : "Only an administrator can change this file.";
    }
    FoundServer found;
    if (entry.source) {
        found.resolved = resolveSource(entry, file, setting.places);
        if (entry.obstacle.isEmpty()) {
            (entry.wrapping ? found.warning : entry.obstacle) =
                obstacleInVariables(found.resolved->source, setting);
        }
    }
    found.status = statusOf(entry, setting, config);
    found.server = entry.wrapping ? entry.wrapping->server : QString();
    found.entry = std::move(entry);
    return found;
}

FoundFile readFoundFile(const ConfigFile& file, const Result<Document>& document, const Setting& setting,
                        const store::Config& config) {
    if (!document) {
        return {.file = file, .problem = document.error()};
    }
    const Client& client = *file.client;
    std::vector<Entry> entries = readEntries(*document, client, file.tables());
    FoundFile found{.file = file};
    if (const QString shape = unknownShapeIn(*document, client, entries, file.isOnlyForServers());
        !shape.isEmpty() && file.origin != Origin::Plugin) {
        found.warning = file.path + ' ' + shape;
    }
    const bool merges =
        client.layers == Layers::Merge || client.layers == Layers::Join || client.plugins.areMerged;
    for (Entry& entry : entries) {
        if (!(merges && entry.isFragment)) {
            found.servers.push_back(foundServerOf(std::move(entry), file, setting, config));
        }
    }
    if (found.servers.empty() && !found.warning.isEmpty()) {
        found.problem = Error{std::exchange(found.warning, {})};
    } else if (!found.servers.empty() && file.origin == Origin::User) {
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
    case Status::Shadowed:
        return "shadowed";
    case Status::Unsupported:
        break;
    }
    return "unsupported";
}

QString serverAtEndpoint(const Entry& entry, const store::Config& config) {
    const QString name = endpointServerOf(entry);
    const bool isOurs = store::findMcpServer(config, name) != nullptr &&
                        (QUrl(entry.writtenUrl).port() == config.settings.port || sendsGrantToken(entry));
    return isOurs ? name : QString();
}

bool mayNeedSignIn(const FoundServer& server) {
    const auto* remote = server.resolved ? std::get_if<mcp::UrlSource>(&server.resolved->source) : nullptr;
    if (remote == nullptr || server.status != Status::Unprotected || !server.resolved->isComplete) {
        return false;
    }
    return !remote->hasAuthorizationHeader();
}

Setting currentSetting(const store::Home& home, const store::Config& config) {
    return {home,
            platform::pathOf(platform::OwnProgram::Commands),
            {.added = config.settings.clientPlaces, .protectedFiles = config.settings.protectedFiles}};
}

std::vector<FoundFile> survey(const Setting& setting, const store::Config& config,
                              const LookObserver& onLook) {
    Documents documents;
    const Layout layout = locateConfigs(setting.places, documents, onLook);
    std::vector<FoundFile> files;
    for (const ConfigFile& file : layout.files) {
        const Result<Document>& document = documents.at(file.path);
        FoundFile found = readFoundFile(file, document, setting, config);
        const bool mayHideServers =
            found.problem && (document || QFileInfo(file.path).fileName().contains("mcp"));
        if (!file.isListedOnlyWithServers || !found.servers.empty() || mayHideServers) {
            files.push_back(std::move(found));
        }
    }
    applyPrecedence(files, layout.scopes, documents);
    nameServers(files, config);
    for (FoundFile& file : files) {
        for (FoundServer& found : file.servers) {
            const store::Server* server = store::findMcpServer(config, found.server);
            found.isRegistered = server != nullptr;
            if (server != nullptr && found.status == Status::Protected && found.resolved &&
                found.resolved->isComplete) {
                found.update = editToMatch(found.resolved->source, server->source);
            }
        }
    }
    return files;
}

const FoundServer* findEntry(const std::vector<FoundFile>& files, const QString& path, const KeyPath& entry) {
    const auto file = std::ranges::find(files, path, [](const FoundFile& each) { return each.file.path; });
    if (file == files.end()) {
        return nullptr;
    }
    const auto found =
        std::ranges::find(file->servers, entry, [](const FoundServer& each) { return each.entry.path; });
    return found != file->servers.end() ? &*found : nullptr;
}

std::optional<QString> buildFolderWarning(const QString& program) {
    if (!QFileInfo(program).dir().exists("../CMakeCache.txt")) {
        return std::nullopt;
    }
    return QString("Toolsluice is running from a build folder. Protected servers and hooks stop working if "
                   "%1 is moved or "
                   "removed, so install it first, or restore your clients before you clean up.")
        .arg(program);
}

} // namespace toolsluice::clients

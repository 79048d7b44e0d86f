#include "core/json/json.h"
#include "core/store/config/config_format.h"

namespace toolsluice::store {

namespace {

void putTextMap(Json& object, const char* key, const QMap<QString, QString>& map) {
    for (auto entry = map.begin(); entry != map.end(); ++entry) {
        object[key][entry.key().toStdString()] = entry.value();
    }
}

/// The path is stored relative where possible, so that a home can be moved.
void putPolicyPath(Json& object, const std::optional<QString>& path, const Home& home) {
    if (path) {
        const QString prefix = home.configFolder() + '/';
        object["policy"] = path->startsWith(prefix) ? path->mid(prefix.size()) : *path;
    }
}

Json withOtherKeys(Json object, const SharedJson& otherKeys) {
    if (otherKeys->is_object()) {
        for (const auto& member : otherKeys->items()) {
            object.emplace(member.key(), Json(member.value()));
        }
    }
    return object;
}

Json builtInToJson(const BuiltIn& builtIn) {
    Json entry{{"client", builtIn.client}};
    if (!builtIn.hookedFolder.isEmpty()) {
        entry["hooked_folder"] = builtIn.hookedFolder;
    }
    return entry;
}

Json serversToJson(const std::vector<Server>& servers, const Home& home) {
    Json entries = Json::object();
    for (const Server& server : servers) {
        Json entry = server.builtIn ? builtInToJson(*server.builtIn) : sourceToJson(server.source);
        putPolicyPath(entry, server.policyPath, home);
        if (server.recommendsOnFirstContact) {
            entry["recommend_on_first_contact"] = true;
        }
        if (server.withholdsOnAnyChange) {
            entry["withhold_on_any_change"] = true;
        }
        for (auto badge = server.badgeOverrides.begin(); badge != server.badgeOverrides.end(); ++badge) {
            entry["badges"][badge.key().toStdString()] = risk::nameOf(badge.value());
        }
        entries[server.name.toStdString()] = withOtherKeys(std::move(entry), server.otherKeys);
    }
    return entries;
}

Json grantToJson(const Grant& grant, const Home& home) {
    Json entry{{"server", grant.server}, {"label", grant.label}};
    putPolicyPath(entry, grant.policyPath, home);
    if (!grant.tokenHash.isEmpty()) {
        entry["token_sha256"] = grant.tokenHash;
    }
    if (grant.isRevoked) {
        entry["revoked"] = true;
    }
    if (grant.observesUntil) {
        // A gateway of version 0.1.0 lifts every denial until "observe_until".
        entry[grant.keepsDenials ? "observe_with_denials_until" : "observe_until"] =
            std::chrono::floor<std::chrono::seconds>(grant.observesUntil->time_since_epoch()).count();
    }
    return withOtherKeys(std::move(entry), grant.otherKeys);
}

Json settingsToJson(const Settings& settings) {
    Json entry{{"port", settings.port},
               {"run_endpoint", settings.runsEndpoint},
               {"block_all", settings.blocksAll},
               {"notices", settings.showsNotices},
               {"approval_seconds", settings.approvalTime.count()},
               {"retention_days", settings.retentionDays},
               {"retention_megabytes", settings.retentionMegabytes},
               {"store_keys_only", settings.storesKeysOnly},
               {"client_places", settings.clientPlaces},
               {"protected_files", settings.protectedFiles}};
    if (settings.asksThroughClient) {
        entry["ask_through_client"] = true;
    }
    if (settings.appearance != Appearance::System) {
        entry["appearance"] = appearanceNames().at(static_cast<qsizetype>(settings.appearance));
    }
    return withOtherKeys(std::move(entry), settings.otherKeys);
}

} // namespace

Json sourceToJson(const mcp::ServerSource& source) {
    Json entry = Json::object();
    if (const auto* remote = std::get_if<mcp::UrlSource>(&source)) {
        entry["url"] = remote->url.toString(QUrl::FullyEncoded);
        putTextMap(entry, "headers", remote->headers);
        putTextMap(entry, "header_env", remote->headersFromEnvironment);
        for (const QString& name : remote->headersFromEnvironment.keys()) {
            if (remote->optionalHeaders.contains(name)) {
                entry["optional_headers"].push_back(name);
            }
        }
        if (remote->transport == mcp::UrlSource::Transport::OldSse) {
            entry["sse"] = true;
        }
    } else if (const auto* command = std::get_if<mcp::CommandSource>(&source)) {
        entry["command"] = command->program;
        for (const QString& argument : command->arguments) {
            entry["args"].push_back(argument);
        }
        putTextMap(entry, "env", command->environment);
        if (!command->folder.isEmpty()) {
            entry["cwd"] = command->folder;
        }
    }
    return entry;
}

QByteArray writeConfig(const Config& config, const Home& home) {
    Json document{{"version", configFormat}};
    document["settings"] = settingsToJson(config.settings);
    std::vector<Server> builtIn;
    std::vector<Server> others;
    std::ranges::partition_copy(config.servers, std::back_inserter(builtIn), std::back_inserter(others),
                                [](const Server& server) { return server.builtIn.has_value(); });
    document["servers"] = serversToJson(others, home);
    if (!builtIn.empty()) {
        document[builtInKey] = serversToJson(builtIn, home);
    }
    if (!config.unregistered.empty()) {
        document["unregistered"] = serversToJson(config.unregistered, home);
    }
    document["grants"] = Json::array();
    for (const Grant& grant : config.grants) {
        document["grants"].push_back(grantToJson(grant, home));
    }
    return prettyJson(withOtherKeys(std::move(document), config.otherKeys)) + '\n';
}

} // namespace toolsluice::store

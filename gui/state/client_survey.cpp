#include "gui/state/client_survey.h"

#include "gui/state/workspace.h"

#include <QDateTime>
#include <QFileInfo>

namespace toolsluice::gui {

namespace {

QList<qint64> stampsOf(const QStringList& paths) {
    QList<qint64> stamps;
    for (const QString& path : paths) {
        const QFileInfo file(path);
        stamps << file.size() << (file.exists() ? file.metadataChangeTime().toMSecsSinceEpoch() : 0);
    }
    return stamps;
}

/// Without what no survey reads, such as modes, tokens, badges and policies.
store::Config surveyedPartOf(const store::Config& config) {
    store::Config part{.settings = {.clientPlaces = config.settings.clientPlaces,
                                    .protectedFiles = config.settings.protectedFiles}};
    for (const store::Server& server : config.servers) {
        part.servers.push_back({.name = server.name, .source = server.source});
    }
    for (const store::Grant& grant : config.grants) {
        if (grant.isRevoked) {
            part.grants.push_back({.server = grant.server, .label = grant.label, .isRevoked = true});
        }
    }
    return part;
}

} // namespace

std::vector<SharedServer> groupByServer(const std::vector<clients::FoundFile>& files) {
    std::vector<SharedServer> servers;
    for (const clients::FoundFile& file : files) {
        for (const clients::FoundServer& found : file.servers) {
            if (found.server.isEmpty()) {
                continue;
            }
            const auto known = std::ranges::find(servers, found.server, &SharedServer::name);
            SharedServer& server =
                known != servers.end() ? *known : servers.emplace_back(SharedServer{found.server});
            server.uses.push_back({file.file, found});
        }
    }
    return servers;
}

ClientSurvey::ClientSurvey(Workspace& workspace, QObject* parent) : QObject(parent), m_workspace(workspace) {
    connect(&m_watcher, &platform::PathWatcher::mayHaveChanged, this, &ClientSurvey::refreshIfEdited);
    connect(&workspace, &Workspace::configChanged, this, &ClientSurvey::refreshIfConfigMatters);
    refresh();
}

clients::Setting ClientSurvey::setting() const {
    return clients::currentSetting(m_workspace.home(), m_workspace.config());
}

int ClientSurvey::count(clients::Status status) const {
    int total = 0;
    for (const clients::FoundFile& file : m_files) {
        total += static_cast<int>(std::ranges::count(file.servers, status, &clients::FoundServer::status));
    }
    return total;
}

std::vector<clients::FoundFile> ClientSurvey::select(clients::Action action,
                                                     const ServerChoice& isChosen) const {
    std::vector<clients::FoundFile> selected;
    for (const clients::FoundFile& file : m_files) {
        clients::FoundFile part = file;
        std::erase_if(part.servers, [&](const clients::FoundServer& found) {
            return !clients::applies(action, found) || !isChosen(file, found);
        });
        if (!part.servers.empty()) {
            selected.push_back(std::move(part));
        }
    }
    return selected;
}

void ClientSurvey::refreshIfEdited() {
    // A file that is not there yet is watched through its folder, which changes for many other reasons.
    if (stampsOf(m_watchedPaths) != m_stamps) {
        refresh();
    }
}

void ClientSurvey::refreshIfConfigMatters() {
    if (surveyedPartOf(m_workspace.config()) != m_surveyedConfig) {
        refresh();
    }
}

void ClientSurvey::refresh() {
    if (std::exchange(m_isLooking, true)) {
        m_mustLookAgain = true;
        return;
    }
    m_watchedPaths.clear();
    for (const clients::ConfigFile& file : clients::candidateFiles(setting().places)) {
        m_watchedPaths << file.path;
    }
    m_watcher.watchAll(m_watchedPaths);
    m_stamps = stampsOf(m_watchedPaths);
    m_surveyedConfig = surveyedPartOf(m_workspace.config());
    const auto look = [where = setting(), config = m_surveyedConfig](store::Database& /*database*/) {
        return clients::survey(where, config);
    };
    m_workspace.background().run(this, look, [this](std::vector<clients::FoundFile> files) {
        m_isLooking = false;
        if (std::exchange(m_mustLookAgain, false)) {
            refresh();
        }
        take(std::move(files));
    });
}

void ClientSurvey::take(std::vector<clients::FoundFile> files) {
    // Some clients rewrite their file all day for reasons of their own.
    if (m_hasLoaded && files == m_files) {
        return;
    }
    m_files = std::move(files);
    for (const clients::FoundFile& file : m_files) {
        for (const clients::FoundServer& found : file.servers) {
            const QString identity = (QStringList{file.file.path} + found.entry.path).join('\n');
            if (m_hasLoaded && !m_seenEntries.contains(identity) &&
                found.status == clients::Status::Unprotected) {
                emit unprotectedAppeared(file.file.client->name, found.entry.name);
            }
            m_seenEntries.insert(identity);
        }
    }
    m_hasLoaded = true;
    emit changed();
}

Result<> ClientSurvey::setPlace(const QString& path, bool isAdded) {
    Result<> saved = store::editConfig(m_workspace.home(), [&](store::Config& config) -> Result<> {
        config.settings.clientPlaces.removeAll(path);
        if (isAdded) {
            config.settings.clientPlaces << path;
        }
        return {};
    });
    m_workspace.reloadConfig();
    return saved;
}

} // namespace toolsluice::gui

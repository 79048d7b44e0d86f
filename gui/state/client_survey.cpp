#include "gui/state/client_survey.h"

#include "core/store/config/built_in_servers.h"
#include "core/store/policies/policy_files.h"
#include "gui/state/workspace.h"

#include <QDateTime>
#include <QFileInfo>

namespace toolsluice::gui {

namespace {

using Stamp = std::pair<qint64, qint64>;

Stamp stampOf(const QString& path) {
    const QFileInfo file(path);
    return {file.size(), file.exists() ? file.metadataChangeTime().toMSecsSinceEpoch() : 0};
}

struct StampedSurvey {
    std::vector<clients::FoundFile> files;
    std::vector<clients::FoundHook> hooks;
    QHash<QString, Stamp> stamps;
};

/// Leaves out what no survey reads, such as modes, tokens, badges and policies.
store::Config surveyedPartOf(const store::Config& config) {
    store::Config part{.settings = {.port = config.settings.port,
                                    .clientPlaces = config.settings.clientPlaces,
                                    .protectedFiles = config.settings.protectedFiles}};
    for (const store::Server& server : config.servers) {
        part.servers.push_back({.name = server.name, .source = server.source, .builtIn = server.builtIn});
    }
    for (const store::Grant& grant : config.grants) {
        if (grant.isRevoked) {
            part.grants.push_back({.server = grant.server, .label = grant.label, .isRevoked = true});
        }
    }
    return part;
}

Result<> giveFirstPolicy(const store::Home& home, const QString& server, const QString& label,
                         const FirstPolicies& policies) {
    const FirstPolicies::ForServer& first = policies.byServer.at(server);
    if (first.policy) {
        if (const Result<QString> path = store::ensureServerPolicy(home, server, *first.policy); !path) {
            return failure(path.error());
        }
    }
    return store::editConfig(home, [&](store::Config& config) -> Result<> {
        if (store::Grant* grant = config.findGrant(server, label)) {
            grant->policyPath = first.grantPolicyPath ? first.grantPolicyPath : grant->policyPath;
            grant->observesUntil = policies.observesUntil;
            grant->keepsDenials = policies.observesUntil.has_value();
        }
        return {};
    });
}

void giveFirstPolicies(const store::Home& home, const clients::ConfigFile& file,
                       const FirstPolicies& policies, std::vector<clients::EntryChange>& changes) {
    for (clients::EntryChange& change : changes) {
        if (change.problem || change.server.status != clients::Status::Unprotected) {
            continue;
        }
        if (const Result<> given = giveFirstPolicy(home, change.server.server, file.client->name, policies);
            !given) {
            change.problem =
                Error{ClientSurvey::tr("It is protected, but not with the policy that you chose. %1")
                          .arg(given.error().message)};
        }
    }
}

/// Keeps only whether it has run.
clients::FoundHook withoutRunTime(clients::FoundHook hook) {
    hook.lastRun = hook.lastRun ? std::optional(Instant()) : std::nullopt;
    return hook;
}

using HookStep = Result<clients::HookChange> (*)(clients::Action, const clients::Setting&,
                                                 const clients::Client&);

std::vector<HookOutcome> forEachHook(HookStep step, clients::Action action, const clients::Setting& setting,
                                     const HookedClients& chosen) {
    std::vector<HookOutcome> outcomes;
    outcomes.reserve(chosen.size());
    for (const clients::Client* client : chosen) {
        outcomes.push_back({client, step(action, setting, *client)});
    }
    return outcomes;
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
    connect(&m_runWatcher, &platform::PathWatcher::mayHaveChanged, this, &ClientSurvey::readHookRuns);
    connect(&workspace, &Workspace::configChanged, this, &ClientSurvey::refreshIfConfigMatters);
    refresh();
}

clients::Setting ClientSurvey::setting() const {
    return clients::currentSetting(m_workspace.home(), m_workspace.config());
}

int ClientSurvey::count(clients::Status status) const {
    int total = 0;
    for (const clients::FoundFile& file : m_files) {
        total += static_cast<int>(std::ranges::count_if(file.servers, [&](const clients::FoundServer& found) {
            return found.status == status && !file.file.isSwitchedOff;
        }));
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

const clients::FoundHook* ClientSurvey::hookOf(const QString& server) const {
    const auto found = std::ranges::find(m_hooks, server, [](const clients::FoundHook& hook) {
        return store::builtInServerName(hook.client->id);
    });
    return found == m_hooks.end() ? nullptr : &*found;
}

HookedClients ClientSurvey::selectHooks(clients::Action action) const {
    HookedClients selected;
    for (const clients::FoundHook& hook : m_hooks) {
        const bool needsInstalling = !hook.isInstalled() || hook.status == clients::HookStatus::Outdated;
        // A file that can no longer be read may still hold the hook.
        const store::Server* server = store::findBuiltInServer(m_workspace.config(), hook.client->id);
        const bool mayBeThere =
            hook.isInstalled() || (server != nullptr && !server->builtIn.value().hookedFolder.isEmpty());
        if (action == clients::Action::Restore ? mayBeThere : needsInstalling) {
            selected.push_back(hook.client);
        }
    }
    return selected;
}

/// A hook runs before every tool call, so only its first run, which can settle what was left to do, is worth
/// a survey.
void ClientSurvey::readHookRuns() {
    for (clients::FoundHook& hook : m_hooks) {
        const std::optional<Instant> time =
            hook.isInstalled() ? store::lastHookRun(m_workspace.home(), hook.client->id) : std::nullopt;
        if (time.has_value() != hook.lastRun.has_value()) {
            refresh();
        } else if (std::exchange(hook.lastRun, time) != time) {
            emit hookRan();
        }
    }
}

void ClientSurvey::refreshIfEdited() {
    // A file that is not there yet is watched through its folder, which changes for many other reasons.
    if (std::ranges::any_of(m_stamps.keys(),
                            [this](const QString& path) { return stampOf(path) != m_stamps.value(path); })) {
        refresh();
    }
}

void ClientSurvey::refreshIfConfigMatters() {
    if (surveyedPartOf(m_workspace.config()) != m_surveyedConfig) {
        refresh();
    }
}

void ClientSurvey::refresh() {
    if (std::exchange(m_isSurveying, true)) {
        m_isStale = true;
        return;
    }
    m_surveyedConfig = surveyedPartOf(m_workspace.config());
    const auto look = [where = setting(), config = m_surveyedConfig](const store::Home& /*home*/) {
        StampedSurvey survey;
        // The first look counts, so that an edit between two of them is noticed.
        const auto note = [&](const QString& path) {
            if (!survey.stamps.contains(path)) {
                survey.stamps.insert(path, stampOf(path));
            }
        };
        survey.files = clients::survey(where, config, note);
        survey.hooks = clients::surveyHooks(where, config, note);
        return survey;
    };
    const auto finish = [this](const StampedSurvey& survey) {
        m_isSurveying = false;
        m_stamps = survey.stamps;
        QStringList runStamps;
        for (const clients::FoundHook& hook : survey.hooks) {
            runStamps << store::hookStampPath(m_workspace.home(), hook.client->id);
            m_stamps.remove(runStamps.last());
        }
        m_runWatcher.watchAll(runStamps);
        m_watcher.watchAll(m_stamps.keys());
        std::exchange(m_isStale, false) ? refresh() : refreshIfEdited();
        take(survey.files, survey.hooks);
        readHookRuns();
    };
    m_workspace.queues().run(Queue::Reads, look, Reply<StampedSurvey>{this, finish});
}

void ClientSurvey::take(std::vector<clients::FoundFile> files, std::vector<clients::FoundHook> hooks) {
    // Some clients rewrite their file often without changing its servers.
    if (m_hasLoaded && files == m_files &&
        std::ranges::equal(hooks, m_hooks, {}, withoutRunTime, withoutRunTime)) {
        return;
    }
    m_files = std::move(files);
    m_hooks = std::move(hooks);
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

void ClientSurvey::preview(clients::Action action, const std::vector<clients::FoundFile>& files,
                           const clients::SourceEdit& edit, const Reply<std::vector<FileOutcome>>& reply) {
    const auto work = [action, where = setting(), files, edit](const store::Home& /*home*/) {
        return clients::preview(action, where, files, edit);
    };
    m_workspace.queues().run(Queue::Reads, work, reply);
}

void ClientSurvey::perform(clients::Action action, const std::vector<clients::FoundFile>& files,
                           const clients::SourceEdit& edit, const FirstPolicies& policies,
                           const Reply<std::vector<FileOutcome>>& reply) {
    using Outcomes = Result<std::vector<FileOutcome>>;
    const auto work = [action, where = setting(), files, edit,
                       policies](const store::Home& home) -> Outcomes {
        std::vector<FileOutcome> outcomes = clients::performAndCheck(action, where, files, edit);
        for (FileOutcome& outcome : outcomes) {
            if (outcome.changes && action == clients::Action::Protect) {
                giveFirstPolicies(home, outcome.file, policies, *outcome.changes);
            }
        }
        return outcomes;
    };
    const auto finish = [this, policies, reply](const Outcomes& outcomes) {
        for (const auto& [name, first] : policies.byServer) {
            if (!first.tools.empty() && m_workspace.config().findServer(name) != nullptr) {
                m_workspace.catalog(name).adopt(first.tools);
            }
        }
        refresh();
        if (reply.receiver) {
            reply.done(*outcomes);
        }
    };
    m_workspace.queues().edit(Queue::Keychain, work, Reply<Outcomes>{this, finish});
}

void ClientSurvey::previewHooks(clients::Action action, const HookedClients& chosen,
                                const Reply<std::vector<HookOutcome>>& reply) {
    const auto work = [action, where = setting(), chosen](const store::Home& /*home*/) {
        return forEachHook(clients::previewHook, action, where, chosen);
    };
    m_workspace.queues().run(Queue::Reads, work, reply);
}

void ClientSurvey::performHooks(clients::Action action, const HookedClients& chosen,
                                const Reply<std::vector<HookOutcome>>& reply) {
    using Outcomes = Result<std::vector<HookOutcome>>;
    const auto work = [action, where = setting(), chosen](const store::Home& /*home*/) -> Outcomes {
        return forEachHook(clients::performHook, action, where, chosen);
    };
    const auto finish = [this, reply](const Outcomes& outcomes) {
        refresh();
        if (reply.receiver) {
            reply.done(*outcomes);
        }
    };
    m_workspace.queues().edit(Queue::Store, work, Reply<Outcomes>{this, finish});
}

} // namespace toolsluice::gui

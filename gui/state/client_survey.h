#pragma once

#include "core/clients/hooks/hooks.h"
#include "core/clients/protect.h"
#include "core/platform/path_watcher.h"
#include "core/policy/model/policy.h"
#include "core/tool/tool.h"
#include "gui/state/commands/work_queues.h"

namespace toolsluice::gui {

class Workspace;

/// One server, with each place where a client has it.
struct SharedServer {
    struct Use {
        clients::ConfigFile file;
        clients::FoundServer found;
    };

    QString name;
    std::vector<Use> uses;

    const std::optional<clients::ResolvedSource>& resolved() const { return uses.front().found.resolved; }
};

using ServerChoice = std::function<bool(const clients::FoundFile&, const clients::FoundServer&)>;

/// The entries of `files` by server, in the order first met. Leaves out those that have no name in
/// Toolsluice.
std::vector<SharedServer> groupByServer(const std::vector<clients::FoundFile>& files);

/// What the user chose in the protect dialog, beyond the entries themselves.
struct FirstPolicies {
    struct ForServer {
        /// What the server gets if it has no policy. Nothing while its tools are unknown.
        std::optional<policy::Policy> policy;
        /// A policy file for the new grants.
        std::optional<QString> grantPolicyPath;
        /// The tools that a scan has just listed, if any.
        std::vector<Tool> tools;
    };

    std::map<QString, ForServer> byServer;
    std::optional<Instant> observesUntil;
};

using clients::FileOutcome;

/// Clients that have a form of hook.
using HookedClients = std::vector<const clients::Client*>;

struct HookOutcome {
    const clients::Client* client = nullptr;
    Result<clients::HookChange> change;
};

/// What the clients' configs hold, kept up to date as they change.
class ClientSurvey : public QObject {
    Q_OBJECT

public:
    explicit ClientSurvey(Workspace& workspace, QObject* parent = nullptr);

    Workspace& workspace() const { return m_workspace; }
    clients::Setting setting() const;
    bool hasLoaded() const { return m_hasLoaded; }
    const std::vector<clients::FoundFile>& files() const { return m_files; }
    int count(clients::Status status) const;
    /// One for each client on this machine that can have a hook.
    const std::vector<clients::FoundHook>& hooks() const { return m_hooks; }
    /// The hook of a built-in server. Null if its client is not on this machine.
    const clients::FoundHook* hookOf(const QString& server) const;
    /// The clients whose hook the action would change.
    HookedClients selectHooks(clients::Action action) const;

    /// The files, cut down to the chosen entries that the action would change.
    std::vector<clients::FoundFile> select(clients::Action action, const ServerChoice& isChosen) const;

    /// What the action would do to `files`. It writes nothing.
    void preview(clients::Action action, const std::vector<clients::FoundFile>& files,
                 const clients::SourceEdit& edit, const Reply<std::vector<FileOutcome>>& reply);
    /// Protects, restores or updates the entries of `files`. A policy that cannot be given becomes its
    /// entry's problem.
    void perform(clients::Action action, const std::vector<clients::FoundFile>& files,
                 const clients::SourceEdit& edit, const FirstPolicies& policies,
                 const Reply<std::vector<FileOutcome>>& reply);
    void previewHooks(clients::Action action, const HookedClients& chosen,
                      const Reply<std::vector<HookOutcome>>& reply);
    /// Installs or updates their hooks, or takes them out.
    void performHooks(clients::Action action, const HookedClients& chosen,
                      const Reply<std::vector<HookOutcome>>& reply);

signals:
    void changed();
    /// Only the time of a hook's last run has changed.
    void hookRan();
    /// It is not emitted for the entries that the first survey finds.
    void unprotectedAppeared(const QString& client, const QString& server);

private:
    void refresh();
    void refreshIfEdited();
    void refreshIfConfigMatters();
    void readHookRuns();
    void take(std::vector<clients::FoundFile> files, std::vector<clients::FoundHook> hooks);

    Workspace& m_workspace;
    platform::PathWatcher m_watcher;
    platform::PathWatcher m_runWatcher;
    /// The size and time of each path that the last survey looked at.
    QHash<QString, std::pair<qint64, qint64>> m_stamps;
    /// The part of the config that the last survey depended on.
    store::Config m_surveyedConfig;
    std::vector<clients::FoundFile> m_files;
    std::vector<clients::FoundHook> m_hooks;
    QSet<QString> m_seenEntries;
    bool m_hasLoaded = false;
    bool m_isSurveying = false;
    bool m_isStale = false;
};

} // namespace toolsluice::gui

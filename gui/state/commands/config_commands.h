#pragma once

#include "core/store/config/config.h"
#include "core/store/config/modes.h"
#include "core/store/secrets/sign_in.h"
#include "core/tool/tool.h"
#include "gui/state/commands/work_queues.h"

#include <QCoreApplication>

namespace toolsluice::gui {

class Workspace;

class ServerCommands {
public:
    explicit ServerCommands(Workspace& workspace) : m_workspace(workspace) {}

    /// Adds a server that has listed `tools`, with the policy recommended for them.
    void add(const store::Server& server, const std::vector<Tool>& tools, const Reply<>& reply);
    /// Gives the registered server of that name the source of `server`, which has listed `tools`.
    void changeSource(const store::Server& server, const std::vector<Tool>& tools, const Reply<>& reply);
    void remove(const QString& name, const Reply<>& reply);
    /// What to tell the user if these servers' secrets went to files and not to the keychain.
    std::optional<QString> secretsNotice(const QStringList& names) const;

    /// `source` as it must be started for a scan: in the sandbox of the server with this name, if it has one.
    mcp::ServerSource confined(const QString& name, const mcp::ServerSource& source) const;

    bool needsSignIn(const mcp::ServerSource& source) const;
    /// Destroying the reply's receiver cancels the sign-in.
    void signIn(const mcp::oauth::SignInRequest& request, const Reply<store::SignInOutcome>& reply);
    void dismissSignIn(const mcp::ServerSource& source);

private:
    Reply<> adoptingTools(const QString& name, const std::vector<Tool>& tools, const Reply<>& reply);

    Workspace& m_workspace;
};

class GrantCommands {
    Q_DECLARE_TR_FUNCTIONS(GrantCommands)

public:
    explicit GrantCommands(Workspace& workspace) : m_workspace(workspace) {}

    /// `wanted`, or else "`wanted` 2" and so on: the first label that the server has no grant for.
    QString unusedLabel(const QString& server, const QString& wanted) const;

    enum class Token { Keep, Replace };
    /// Makes the grant if there is none, and refuses a revoked one. Answers with the new token, if any.
    void giveAccess(const QString& server, const QString& label, Token token,
                    const Reply<Result<QString>>& reply);
    /// With no path, the grant follows its server's policy.
    void setPolicy(const QString& server, const QString& label, const std::optional<QString>& path,
                   const Reply<>& reply);
    void revoke(const QString& server, const QString& label, const Reply<>& reply);
    void remove(const QString& server, const QString& label, const Reply<>& reply);

    void startObserving(const QString& server, const QString& label, Instant until, store::Denials denials,
                        const Reply<>& reply);
    void stopObserving(const QString& server, const QString& label);
    void forgetObservation(const QString& server, const QString& label);

private:
    Workspace& m_workspace;
};

class SettingsCommands {
public:
    explicit SettingsCommands(Workspace& workspace) : m_workspace(workspace) {}

    void setBlocksAll(bool blocksAll);
    /// Remembers for the next launch that the endpoint runs on `port`, or with none that it is stopped.
    void setEndpoint(std::optional<quint16> port, const Reply<>& reply = {});
    /// Adds or removes a project folder or a config file in which to look for clients' servers.
    void setClientPlace(const QString& path, bool isAdded, const Reply<>& reply);
    /// Saves the fields of `chosen` that the Settings dialog shows.
    void savePreferences(const store::Settings& chosen, bool startsAtLogin, const Reply<>& reply);

private:
    Workspace& m_workspace;
};

} // namespace toolsluice::gui

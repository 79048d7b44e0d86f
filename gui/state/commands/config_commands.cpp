#include "gui/state/commands/config_commands.h"

#include "core/engine/confinement.h"
#include "core/platform/autostart.h"
#include "core/store/config/grants.h"
#include "core/store/config/modes.h"
#include "core/store/config/server_setup.h"
#include "core/store/config/servers.h"
#include "core/store/secrets/server_secrets.h"
#include "gui/state/workspace.h"

namespace toolsluice::gui {

namespace {

/// The server was added or removed in spite of its warnings, so they are only alerts.
Result<> reportWarnings(WorkQueues& queues, const Result<store::ServerChange>& change) {
    return change.map([&](const store::ServerChange& made) {
        for (const Error& warning : made.warnings) {
            emit queues.failed(warning);
        }
    });
}

Result<> editSettings(const store::Home& home, const std::function<void(store::Settings&)>& change) {
    return store::editConfig(home, [&](store::Config& config) -> Result<> {
        change(config.settings);
        return {};
    });
}

} // namespace

void ServerCommands::add(const store::Server& server, const std::vector<Tool>& tools, const Reply<>& reply) {
    const auto work = [server, tools, now = m_workspace.now(),
                       &queues = m_workspace.queues()](store::Database& database) {
        return reportWarnings(queues, store::addDiscoveredServer(database, server, tools, now));
    };
    m_workspace.queues().edit(Queue::Keychain, work, adoptingTools(server.name, tools, reply));
}

void ServerCommands::changeSource(const store::Server& server, const std::vector<Tool>& tools,
                                  const Reply<>& reply) {
    const auto work = [server](const store::Home& home) {
        const auto setSource = [&](store::Server& stored) { stored.source = server.source; };
        return store::dismissSignIn(home, server.source).and_then([&] {
            return store::updateServer(home, server.name, setSource);
        });
    };
    m_workspace.queues().edit(Queue::Keychain, work, adoptingTools(server.name, tools, reply));
}

Reply<> ServerCommands::adoptingTools(const QString& name, const std::vector<Tool>& tools,
                                      const Reply<>& reply) {
    const auto adopt = [this, name, tools, reply](const Result<>& saved) {
        if (saved) {
            if (const std::optional<QString> notice = secretsNotice({name})) {
                emit m_workspace.alertRaised({.server = name, .message = *notice});
            }
            m_workspace.catalog(name).adopt(tools);
        }
        m_workspace.queues().answer(reply, saved);
    };
    return {&m_workspace, adopt};
}

void ServerCommands::remove(const QString& name, const Reply<>& reply) {
    const auto work = [name, &queues = m_workspace.queues()](store::Database& database) {
        return reportWarnings(queues, store::removeServerAndTools(database, name));
    };
    m_workspace.queues().edit(Queue::Removals, work, reply);
}

std::optional<QString> ServerCommands::secretsNotice(const QStringList& names) const {
    return store::serverSecretsNotice(m_workspace.home(), names);
}

mcp::ServerSource ServerCommands::confined(const QString& name, const mcp::ServerSource& source) const {
    return engine::confined(source, m_workspace.home(), {.server = name});
}

bool ServerCommands::needsSignIn(const mcp::ServerSource& source) const {
    return store::needsSignIn(m_workspace.home(), source);
}

void ServerCommands::signIn(const mcp::oauth::SignInRequest& request,
                            const Reply<store::SignInOutcome>& reply) {
    // It waits for the user's browser, so it would hold up any queue.
    const auto work = [home = m_workspace.home(), request] { return store::signIn(home, request); };
    platform::inBackground(reply.receiver.data(), work, reply.done);
}

void ServerCommands::dismissSignIn(const mcp::ServerSource& source) {
    const auto work = [source](const store::Home& home) { return store::dismissSignIn(home, source); };
    m_workspace.queues().edit(Queue::Keychain, work);
}

QString GrantCommands::unusedLabel(const QString& server, const QString& wanted) const {
    QString label = wanted;
    for (int number = 2; m_workspace.config().findGrant(server, label) != nullptr; ++number) {
        label = wanted + ' ' + QString::number(number);
    }
    return label;
}

void GrantCommands::giveAccess(const QString& server, const QString& label, Token token,
                               const Reply<Result<QString>>& reply) {
    const auto work = [=](const store::Home& home) -> Result<QString> {
        const Result<store::Grant> grant = store::ensureGrant(home, server, label);
        if (!grant) {
            return failure(grant.error());
        }
        if (grant->isRevoked) {
            return failure(tr("The access of “%1” was revoked. Choose another name.").arg(label));
        }
        return token == Token::Replace ? store::rotateToken(home, server, label) : QString();
    };
    m_workspace.queues().edit(Queue::Config, work, reply);
}

void GrantCommands::setPolicy(const QString& server, const QString& label, const std::optional<QString>& path,
                              const Reply<>& reply) {
    const auto work = [=](const store::Home& home) {
        return store::setGrantPolicy(home, server, label, path);
    };
    m_workspace.queues().edit(Queue::Config, work, reply);
}

void GrantCommands::revoke(const QString& server, const QString& label, const Reply<>& reply) {
    const auto work = [=](const store::Home& home) { return store::revokeGrant(home, server, label); };
    m_workspace.queues().edit(Queue::Config, work, reply);
}

void GrantCommands::remove(const QString& server, const QString& label, const Reply<>& reply) {
    const auto work = [=](const store::Home& home) { return store::removeGrant(home, server, label); };
    m_workspace.queues().edit(Queue::Config, work, reply);
}

void GrantCommands::startObserving(const QString& server, const QString& label, Instant until,
                                   store::Denials denials, const Reply<>& reply) {
    const auto work = [=](const store::Home& home) {
        return store::startObserving(home, server, label, until, denials);
    };
    m_workspace.queues().edit(Queue::Config, work, reply);
}

void GrantCommands::stopObserving(const QString& server, const QString& label) {
    m_workspace.queues().edit(Queue::Config, [=, now = m_workspace.now()](const store::Home& home) {
        return store::stopObserving(home, server, label, now);
    });
}

void GrantCommands::forgetObservation(const QString& server, const QString& label) {
    const auto work = [=](const store::Home& home) { return store::forgetObservation(home, server, label); };
    m_workspace.queues().edit(Queue::Config, work);
}

void SettingsCommands::setBlocksAll(bool blocksAll) {
    const auto work = [=](const store::Home& home) { return store::setBlocksAll(home, blocksAll); };
    m_workspace.queues().edit(Queue::Config, work);
}

void SettingsCommands::setEndpoint(std::optional<quint16> port, const Reply<>& reply) {
    const auto work = [port](const store::Home& home) {
        return editSettings(home, [&](store::Settings& settings) {
            settings.runsEndpoint = port.has_value();
            settings.port = port.value_or(settings.port);
        });
    };
    m_workspace.queues().edit(Queue::Config, work, reply);
}

void SettingsCommands::setClientPlace(const QString& path, bool isAdded, const Reply<>& reply) {
    const auto work = [=](const store::Home& home) {
        return editSettings(home, [&](store::Settings& settings) {
            settings.clientPlaces.removeAll(path);
            if (isAdded) {
                settings.clientPlaces << path;
            }
        });
    };
    m_workspace.queues().edit(Queue::Config, work, reply);
}

void SettingsCommands::savePreferences(const store::Settings& chosen, bool startsAtLogin,
                                       const Reply<>& reply) {
    const auto change = [chosen](store::Settings& settings) {
        settings.port = chosen.port;
        settings.showsNotices = chosen.showsNotices;
        settings.approvalTime = chosen.approvalTime;
        settings.retentionDays = chosen.retentionDays;
        settings.retentionMegabytes = chosen.retentionMegabytes;
        settings.storesKeysOnly = chosen.storesKeysOnly;
        settings.asksThroughClient = chosen.asksThroughClient;
        settings.appearance = chosen.appearance;
    };
    const auto work = [change, startsAtLogin](const store::Home& home) {
        return editSettings(home, change).and_then([&] {
            return startsAtLogin == platform::startsAtLogin()
                       ? Result<>()
                       : platform::setStartsAtLogin(startsAtLogin, home.clientArguments());
        });
    };
    m_workspace.queues().edit(Queue::Config, work, reply);
}

} // namespace toolsluice::gui

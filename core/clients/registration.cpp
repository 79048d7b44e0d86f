#include "core/clients/registration.h"

#include "core/store/config/built_in_servers.h"
#include "core/store/config/servers.h"
#include "core/store/secrets/secret_store.h"
#include "core/store/secrets/server_secrets.h"

namespace toolsluice::clients {

Registration::Registration(store::Home home) : m_home(std::move(home)), m_config(store::readConfig(m_home)) {}

// NOLINTNEXTLINE(bugprone-exception-escape): only a broken invariant throws, which ends the process.
Registration::~Registration() {
    for (const store::Server& server : m_servers) {
        store::discardSecrets(m_home, mcp::secretReferencesIn(server.source));
    }
}

Result<> Registration::addServer(const FoundServer& found) {
    if (!m_config) {
        return failure(m_config.error());
    }
    const mcp::ServerSource& source = found.resolved.value().source;
    store::rememberHowToReach(m_home, source);
    if (store::findMcpServer(*m_config, found.server) != nullptr) {
        return {};
    }
    return store::saveWithoutSecrets(m_home, source, [&](const mcp::ServerSource& stored) {
        const store::Server server{.name = found.server, .source = stored, .recommendsOnFirstContact = true};
        return store::addServerTo(*m_config, server).map([&] { m_servers.push_back(server); });
    });
}

Result<> Registration::addGrant(const QString& server, const QString& label) {
    if (const store::Grant* grant = m_config ? m_config->findGrant(server, label) : nullptr;
        grant != nullptr && grant->isRevoked) {
        return failure(QString("The access of %1 to %2 was revoked. Remove that grant in the app first.")
                           .arg(label, server));
    }
    m_grants.push_back({.server = server, .label = label});
    return {};
}

Result<> Registration::save() {
    if (m_servers.empty() && m_grants.empty()) {
        return {};
    }
    const auto addAll = [&](store::Config& config) -> Result<> {
        for (const store::Server& server : m_servers) {
            if (Result<> added = store::addServerTo(config, server); !added) {
                return added;
            }
        }
        for (const store::Grant& grant : m_grants) {
            if (config.findGrant(grant.server, grant.label) == nullptr) {
                config.grants.push_back(grant);
            }
        }
        return {};
    };
    return store::editConfig(m_home, addAll).map([&] { m_servers.clear(); });
}

} // namespace toolsluice::clients

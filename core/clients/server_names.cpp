#include "core/clients/server_names.h"

#include "core/clients/same_server.h"
#include "core/mcp/upstream/stored_secrets.h"
#include "core/store/config/servers.h"

namespace toolsluice::clients {

namespace {

class Namer {
public:
    explicit Namer(const store::Config& config) : m_stored(config.servers), m_taken(config) {
        std::erase_if(m_stored, [](const store::Server& server) { return server.builtIn.has_value(); });
    }

    /// An entry's source holds its secrets, so from now on it tells this server from others.
    void claim(const QString& name, const ResolvedSource& resolved) {
        const mcp::ServerSource& source = resolved.source;
        m_addedVariables.insert(name, resolved.addedVariables);
        m_claimed[launchKeyOf(source) + resolved.addedVariables].push_back({.name = name, .source = source});
        std::erase_if(m_stored, [&](const store::Server& server) {
            return server.name == name && !mcp::secretReferencesIn(server.source).isEmpty();
        });
        if (m_taken.findServer(name) == nullptr) {
            m_taken.servers.push_back({.name = name});
        }
    }

    /// Empty if no server is known to be this one. With `onlyName`, no other stored server is considered.
    QString knownName(const ResolvedSource& resolved, const QString& onlyName) {
        const mcp::ServerSource& source = resolved.source;
        const QString& added = resolved.addedVariables;
        for (const store::Server& server : m_claimed[launchKeyOf(source) + added]) {
            if (isSameServer(server.source, source)) {
                return server.name;
            }
        }
        const auto stored = std::ranges::find_if(m_stored, [&](const store::Server& server) {
            // A stored server does not say which variables its client adds, so then only its name can tell.
            return (onlyName.isEmpty() ? added.isEmpty() : server.name == onlyName) &&
                   m_addedVariables.value(server.name, added) == added && isSameServer(server.source, source);
        });
        return stored != m_stored.end() ? stored->name : QString();
    }

    QString unusedName(const QString& wanted) const { return store::unusedServerName(m_taken, wanted); }

private:
    std::vector<store::Server> m_stored;
    QHash<QString, std::vector<store::Server>> m_claimed;
    QHash<QString, QString> m_addedVariables;
    store::Config m_taken;
};

} // namespace

void nameServers(std::vector<FoundFile>& files, const store::Config& config) {
    Namer namer(config);
    std::vector<FoundServer*> unnamed;
    for (FoundFile& file : files) {
        for (FoundServer& found : file.servers) {
            if (found.resolved && !found.server.isEmpty()) {
                namer.claim(found.server, *found.resolved);
            } else if (found.resolved && found.status == Status::Unprotected) {
                unnamed.push_back(&found);
            }
        }
    }
    // Stored servers that differ only in their secrets look alike, so each goes first to the entry of its
    // name.
    for (const bool isLastRound : {false, true}) {
        for (FoundServer* found : unnamed) {
            const ResolvedSource& source = found->resolved.value();
            found->server = namer.knownName(source, isLastRound ? QString() : found->entry.name);
            if (found->server.isEmpty() && isLastRound) {
                found->server = namer.unusedName(found->entry.name);
            }
            if (!found->server.isEmpty()) {
                namer.claim(found->server, source);
            }
        }
        std::erase_if(unnamed, [](const FoundServer* found) { return !found->server.isEmpty(); });
    }
}

} // namespace toolsluice::clients

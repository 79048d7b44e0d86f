#include "core/clients/hooks/mcp_route.h"

#include "core/clients/hooks/mcp_names.h"
#include "core/clients/hooks/own_gateway.h"
#include "core/clients/obstacles.h"
#include "core/effects/built_in_tools.h"
#include "core/json/json.h"
#include "core/store/tools/tool_snapshots.h"
#include "core/tool/bare_name.h"

#include <QDir>

namespace toolsluice::clients {

namespace {

/// An entry that may be the one behind the call.
struct RouteCandidate {
    QString name;
    /// See serverBehindGateway().
    std::optional<QString> server;
    /// With it, the call may go around the gateway.
    bool raisesDoubt = false;
    /// The client uses it whatever weaker files say. Not so a project's, which it may not trust.
    bool isFinal = false;
    bool isUnderProject = false;
};

ServerScope scopeOfEntry(const ConfigFile& file, const EntryPlace& place) {
    if (file.origin != Origin::User) {
        return file.origin == Origin::Plugin ? ServerScope::Elsewhere : ServerScope::Administrator;
    }
    if (!file.projectFolder.isEmpty()) {
        return ServerScope::Project;
    }
    return place.projectFolder.isEmpty() ? ServerScope::User : ServerScope::Local;
}

/// With each * spelt out. Claude Code keeps a project's entries under the root of its checkout, which may be
/// any folder above.
std::vector<KeyPath> tablesForProject(const std::vector<KeyPath>& tables, const QString& project) {
    std::vector<KeyPath> keys;
    for (const KeyPath& table : tables) {
        for (QString folder = project;; folder = QFileInfo(folder).path()) {
            keys.push_back(table);
            std::ranges::replace(keys.back(), QString("*"), folder);
            if (!table.contains("*") || QFileInfo(folder).path() == folder) {
                break;
            }
        }
    }
    return keys;
}

class RouteFinder {
public:
    RouteFinder(const Client& client, const QString& tool, std::optional<NamedServer> named,
                const Setting& setting, const store::Config& config)
        : m_client(client), m_naming(client.hook.value().mcp), m_tool(tool), m_named(std::move(named)),
          m_setting(setting), m_config(config) {
        // Such plugins' servers have names of their own.
        if (m_client.plugins.areHiddenByTwin) {
            m_client.plugins = {};
        }
    }

    McpRoute find(store::Database& database) {
        if (!m_named || m_named->scope != ServerScope::Elsewhere) {
            readCandidates();
        }
        const auto isItsServer = [&](const RouteCandidate& each) { return hasTool(each, database); };
        return {!m_isUnsure && agreesWithLaunch() &&
                    std::ranges::none_of(m_candidates, &RouteCandidate::raisesDoubt) &&
                    std::ranges::any_of(m_candidates, isItsServer),
                bareName()};
    }

private:
    void readCandidates() {
        m_isUnsure = m_setting.places.environment.value(m_naming.configVariable).contains(u"mcp");
        for (const ConfigFile& file : locateConfigsOf(m_client, m_setting.places, m_documents)) {
            const std::vector<KeyPath> tables = file.tables();
            const std::vector<KeyPath> keys = tablesForProject(tables, m_setting.places.workingFolder);
            // A user's file with a part for each project is large.
            if (keys != tables && file.projectFolder.isEmpty()) {
                addCandidatesIn(file, readPartOfDocument(file.path, keys));
            } else {
                addCandidatesIn(file, m_documents.at(file.path));
            }
        }
        std::ranges::stable_sort(m_candidates, std::greater(), &RouteCandidate::isUnderProject);
        QSet<QString> settled;
        for (RouteCandidate& each : std::exchange(m_candidates, {})) {
            if (settled.contains(each.name)) {
                continue;
            }
            if (each.isFinal) {
                settled << each.name;
            }
            m_candidates.push_back(std::move(each));
        }
    }

    void addCandidatesIn(const ConfigFile& file, const Result<Document>& document) {
        if (!document) {
            m_isUnsure = true;
            return;
        }
        for (const EntryPlace& place : locateEntries(*document, file.tables())) {
            const ServerScope scope = scopeOfEntry(file, place);
            if (!mayBeMeant(place.path.last(), scope)) {
                continue;
            }
            const Entry entry = readEntry(*document, place.path, m_client);
            const std::optional<QString> server = serverBehindGateway(entry, file, m_setting, m_config);
            const bool isMerged = m_client.layers != Layers::Replace || m_client.plugins.areMerged;
            const bool keepsGateway = (server || (isMerged && entry.isFragment)) &&
                                      hasOneReading(*document, entry) &&
                                      !mayDivertGateway(*document, entry, file, m_setting);
            m_candidates.push_back({.name = entry.name,
                                    .server = entry.isDisabled ? std::nullopt : server,
                                    .raisesDoubt = !keepsGateway,
                                    .isFinal = scope == ServerScope::User && !isMerged && !entry.isDisabled,
                                    .isUnderProject = scope == ServerScope::Local});
        }
    }

    bool mayBeMeant(const QString& name, ServerScope scope) const {
        if (!m_named) {
            return mayBeToolOf(m_naming, name, m_tool);
        }
        return name == m_named->name && (m_named->scope == ServerScope::NotSaid || m_named->scope == scope);
    }

    /// The files may have changed since the client read them.
    bool agreesWithLaunch() const {
        return !m_named || !m_named->launch || isThisProgram(*m_named->launch, m_setting) ||
               !endpointServerOf({.writtenUrl = *m_named->launch}).isEmpty();
    }

    bool hasTool(const RouteCandidate& candidate, store::Database& database) const {
        if (!candidate.server || m_named) {
            return candidate.server.has_value();
        }
        if (!m_naming.lead.isEmpty() && !m_naming.separator.isEmpty()) {
            return m_tool.startsWith(toolPrefixOf(m_naming, candidate.name));
        }
        // The name alone could be that of any tool.
        const QStringList listed = store::loadToolNames(database, *candidate.server).value_or(QStringList());
        return std::ranges::any_of(listed, [&](const QString& tool) {
            return prefixedToolName(m_naming, candidate.name, tool) == m_tool;
        });
    }

    QString bareName() const {
        if (m_named && !m_named->tool.isEmpty()) {
            return m_named->tool;
        }
        QStringList prefixes;
        if (m_named || m_naming.separator.isEmpty()) {
            prefixes << toolPrefixOf(m_naming, m_named ? m_named->name : QString());
        }
        for (const RouteCandidate& each : m_candidates) {
            prefixes << toolPrefixOf(m_naming, each.name);
        }
        prefixes.removeIf([&](const QString& prefix) { return !m_tool.startsWith(prefix); });
        prefixes.removeDuplicates();
        const QString bare =
            prefixes.size() == 1 ? m_tool.sliced(prefixes.first().size()) : bareToolName(m_tool);
        return bare == m_tool ? QString() : bare;
    }

    Client m_client;
    const McpNaming& m_naming;
    QString m_tool;
    std::optional<NamedServer> m_named;
    const Setting& m_setting;
    const store::Config& m_config;
    Documents m_documents;
    /// The strongest first.
    std::vector<RouteCandidate> m_candidates;
    /// Some of the config could not be read.
    bool m_isUnsure = false;
};

} // namespace

ServerScope parseServerScope(const QString& word) {
    // In the order of the enum.
    static const QStringList words{"", "user", "local", "project", "enterprise"};
    return words.contains(word) ? static_cast<ServerScope>(words.indexOf(word)) : ServerScope::Elsewhere;
}

McpRoute routeOfCall(const Client& client, const HookedCall& call, const Setting& setting,
                     const store::Config& config, store::Database& database) {
    const McpNaming& naming = client.hook.value().mcp;
    if (call.tool == naming.resourceReader) {
        const NamedServer named{
            .name = stringMember(*call.arguments, naming.serverArgument.toStdString()).value_or(QString())};
        return {RouteFinder(client, call.tool, named, setting, config).find(database).passesGateway};
    }
    const bool hasLead = !naming.lead.isEmpty() && call.tool.startsWith(naming.lead);
    if ((!call.server && !mayNameMcpTool(naming, call.tool)) ||
        (!hasLead && effects::BuiltInTools::of(client.id).find(call.tool) != nullptr)) {
        return {};
    }
    return RouteFinder(client, call.tool, call.server, setting, config).find(database);
}

} // namespace toolsluice::clients

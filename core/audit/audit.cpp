#include "core/audit/audit.h"

#include "core/audit/hook_findings.h"
#include "core/audit/server_audit.h"
#include "core/audit/wording.h"
#include "core/store/config/built_in_servers.h"

#include <QFileInfo>

#include <map>

namespace toolsluice::audit {

namespace {

using risk::Severity;

/// A tool that reads can still read a secret file, or be sent SQL that does more.
bool isHarmless(const AuditedTool& tool) {
    const policy::Traits& traits = tool.badged.traits;
    return tool.badged.category == risk::Category::Read && tool.warnings.empty() &&
           std::ranges::all_of(traits.arguments, [](const effects::RoleAssignment& argument) {
               using enum effects::Role;
               return argument.role != Read && argument.role != Write && argument.role != Command &&
                      argument.role != Sql;
           });
}

class Auditor {
public:
    explicit Auditor(const store::Config& config) : m_config(config) {}

    void addServer(ServerView view, ServerAudit audited) {
        addAudit(std::move(audited));
        const QString name = view.server.name;
        m_views.emplace(name, std::move(view));
    }

    void addClientFile(const clients::FoundFile& file) {
        if (file.problem && file.servers.empty()) {
            add(file, Severity::Medium,
                "has a config that cannot be read, so its servers are not known. " + file.problem->message,
                showing());
        }
        if (!file.warning.isEmpty()) {
            add(file, Severity::Medium, "may have servers that are not known. " + file.warning, showing());
        }
        for (const clients::FoundServer& found : file.servers) {
            if (!found.entry.isDisabled) {
                addEntry(file, found);
            }
        }
    }

    void addBuiltInTools(const clients::FoundHook& hook, const ServerView& view, ServerAudit audited) {
        addAudit(allowForHook(std::move(audited), view, hook));
        if (std::optional<Finding> finding = findInHook(m_config, hook)) {
            m_report.findings.push_back(std::move(*finding));
        }
    }

    /// Among equals the clients' findings come first, since no policy helps a call that bypasses it.
    Report finish(const store::Home& home) {
        std::ranges::move(m_serverFindings, std::back_inserter(m_report.findings));
        std::ranges::move(findLeaks(home, m_dataPaths), std::back_inserter(m_report.findings));
        std::ranges::stable_sort(m_report.findings, std::greater(), &Finding::severity);
        return std::move(m_report);
    }

private:
    static Fix showing() { return {.kind = FixKind::OpenClients, .label = "Show in Clients"}; }

    void addAudit(ServerAudit audited) {
        m_report.servers.push_back(std::move(audited.summary));
        for (Finding& finding : audited.findings) {
            // A fix that names no server is for machine.json, which is reported once.
            if (!finding.fix.server.isEmpty() ||
                std::ranges::count(m_serverFindings, finding.fix, &Finding::fix) == 0) {
                m_serverFindings.push_back(std::move(finding));
            }
        }
        std::ranges::move(audited.dataPaths, std::back_inserter(m_dataPaths));
    }

    void add(const clients::FoundFile& file, Severity severity, const QString& rest, Fix fix) {
        const clients::Client& client = *file.file.client;
        Finding finding{severity, client.id, client.name, client.name + ' ' + rest, std::move(fix)};
        if (std::ranges::count(m_report.findings, finding) == 0) {
            m_report.findings.push_back(std::move(finding));
        }
    }

    void addEntry(const clients::FoundFile& file, const clients::FoundServer& found) {
        const QString& project =
            found.entry.projectFolder.isEmpty() ? file.file.projectFolder : found.entry.projectFolder;
        const QString name = shortName(found.entry.name) +
                             (project.isEmpty() ? "" : " (in " + QFileInfo(project).fileName() + ')');
        Fix protect{.kind = FixKind::ProtectEntry,
                    .label = "Protect it",
                    .server = found.server,
                    .path = file.file.path};
        switch (found.status) {
        case clients::Status::Protected:
            if (!found.warning.isEmpty()) {
                add(file, Severity::Medium,
                    QString("has a setting that means something else now that %1 is wrapped. %2")
                        .arg(name, found.warning),
                    showing());
            }
            break;
        case clients::Status::Shadowed:
            add(file, Severity::High,
                QString("can go around Toolsluice for %1, although its entry is wrapped. %2")
                    .arg(name, found.entry.obstacle),
                showing());
            addDirectUse(found.server.isEmpty() ? shortName(found.entry.name) : found.server,
                         *file.file.client);
            break;
        case clients::Status::Unprotected: {
            const bool wasProtected = m_config.findGrant(found.server, file.file.client->name) != nullptr;
            protect.label = wasProtected ? "Protect it again" : protect.label;
            add(file, addDirectUse(found.server, *file.file.client),
                QString(wasProtected
                            ? "no longer goes through Toolsluice for %1, so its calls are unprotected."
                            : "uses the server %1 unprotected: Toolsluice sees none of its calls.")
                    .arg(name),
                protect);
            break;
        }
        case clients::Status::Unsupported:
            add(file, Severity::High,
                QString("uses the server %1 unprotected, and its entry cannot be wrapped. %2")
                    .arg(name, found.entry.obstacle),
                showing());
            addDirectUse(shortName(found.entry.name), *file.file.client);
            break;
        case clients::Status::Moved:
            protect.label = "Update the entry";
            add(file, Severity::Medium,
                QString("starts %1 with a Toolsluice that has moved, or with another copy.").arg(name),
                protect);
            break;
        case clients::Status::CutOff:
            add(file, Severity::Low,
                QString("cannot use %1, because that server was removed or its access revoked.").arg(name),
                showing());
            break;
        }
    }

    /// Returns how severe it is that the client reaches this server without the gateway.
    Severity addDirectUse(const QString& server, const clients::Client& client) {
        auto summary = std::ranges::find(m_report.servers, server, &ServerSummary::name);
        if (summary == m_report.servers.end()) {
            summary = m_report.servers.insert(summary, {.name = server});
        }
        const ServerView& view = m_views[server];
        summary->reach.widen(reachOfAll(view, Extent::NotSeen));
        // That client starts it without any sandbox.
        summary->sandbox = summary->sandbox == SandboxState::On ? SandboxState::NotSeen : summary->sandbox;
        summary->clients << client.name;
        summary->clients.removeDuplicates();
        return view.tools && std::ranges::all_of(*view.tools, isHarmless) ? Severity::Medium : Severity::High;
    }

    const store::Config& m_config;
    std::map<QString, ServerView> m_views;
    std::vector<Finding> m_serverFindings;
    std::vector<DataPaths> m_dataPaths;
    Report m_report;
};

/// A `run` without --server counts for as long as its policy file exists.
std::vector<store::Server> mcpServersToAudit(const store::Config& config) {
    std::vector<store::Server> servers = config.servers;
    std::erase_if(servers, [](const store::Server& server) { return server.builtIn.has_value(); });
    std::ranges::copy_if(config.unregistered, std::back_inserter(servers), [](const store::Server& server) {
        return server.policyPath && QFileInfo::exists(*server.policyPath);
    });
    return servers;
}

} // namespace

Result<Report> audit(store::Database& database, const store::Config& config,
                     const std::vector<clients::FoundFile>& clientFiles,
                     const std::vector<clients::FoundHook>& hooks, const store::ToolUse& use, Instant now) {
    Auditor auditor(config);
    for (const store::Server& server : mcpServersToAudit(config)) {
        Result<ServerView> view = viewServer(database, config, server);
        if (!view) {
            return failure(view.error());
        }
        ServerAudit audited = auditServer(database, config, *view, use, now);
        auditor.addServer(std::move(*view), std::move(audited));
    }
    for (const clients::FoundFile& file : clientFiles) {
        auditor.addClientFile(file);
    }
    for (const clients::FoundHook& hook : hooks) {
        const store::Server* server = store::findBuiltInServer(config, hook.client->id);
        const Result<ServerView> view = server != nullptr
                                            ? viewServer(database, config, *server)
                                            : Result<ServerView>(viewKnownBuiltInTools(hook.client->id));
        if (!view) {
            return failure(view.error());
        }
        auditor.addBuiltInTools(
            hook, *view, server != nullptr ? auditServer(database, config, *view, use, now) : ServerAudit());
    }
    return auditor.finish(database.home());
}

} // namespace toolsluice::audit

#include "core/audit/server_audit.h"

#include "core/audit/policy_findings.h"
#include "core/audit/strangers.h"
#include "core/audit/wording.h"
#include "core/policy/format/reader.h"
#include "core/policy/model/edit.h"
#include "core/policy/presets/recommend.h"
#include "core/store/config/grants.h"
#include "core/store/config/modes.h"
#include "core/store/policies/layer_files.h"
#include "core/store/policies/policy_history.h"

#include <QFileInfo>

namespace toolsluice::audit {

namespace {

using risk::Severity;

std::optional<policy::Policy> lastGoodVersion(store::Database& database, const QString& path) {
    const auto history = store::policyHistory(database, path).value_or(std::vector<store::PolicyVersion>());
    if (history.empty()) {
        return std::nullopt;
    }
    const auto read = policy::readPolicy(
        store::policyVersionText(database, path, history.front().number).value_or(QByteArray()));
    return read ? std::optional(read->policy) : std::nullopt;
}

policy::Policy withoutRoutineQuestions(policy::Policy policy) {
    const auto dropQuestions = [](policy::RuleSet& checks) {
        checks.rules(policy::RuleKind::AskIf).clear();
        checks.rules(policy::RuleKind::AskUnless).clear();
    };
    dropQuestions(policy.allTools);
    for (policy::ToolEntry& entry : policy.tools) {
        dropQuestions(entry.checks);
    }
    for (policy::Guardrail& guardrail : policy.guardrails.byKind) {
        guardrail.otherwise =
            guardrail.otherwise == policy::Answer::Ask ? policy::Answer::Allow : guardrail.otherwise;
    }
    return policy;
}

/// What the engine's observe stage leaves in force, which also asks before Destructive and Financial tools.
policy::Layers observedLayers(const policy::Layers& layers, const store::Grant& grant,
                              const ServerView& view) {
    std::vector<policy::Layer> kept = (grant.keepsDenials ? layers : layers.onlyManaged()).all();
    for (policy::Layer& layer : kept) {
        if (layer.kind != policy::LayerKind::Managed) {
            layer.policy = policy::CompiledPolicy(withoutRoutineQuestions(layer.policy.policy()));
        }
    }
    policy::Policy own = kept.back().policy.policy();
    kept.pop_back();
    QStringList critical;
    for (const AuditedTool& tool : view.tools.value()) {
        if (risk::severityOf(tool.badged.category) == Severity::Critical) {
            critical << tool.badged.name;
        }
    }
    policy::editEachTool(own, critical, [](policy::ToolEntry& entry) {
        policy::appendChecks(entry.checks, policy::plainChecks(policy::ToolState::Ask));
    });
    return policy::Layers(policy::CompiledPolicy(std::move(own)), std::move(kept));
}

class ServerAuditor {
public:
    ServerAuditor(store::Database& database, const store::Config& config, const ServerView& view, Instant now)
        : m_database(database), m_config(config), m_view(view), m_server(view.server),
          m_now(now), m_audit{.summary = {.name = m_server.name,
                                          .isKnown = config.findServer(m_server.name) != nullptr}} {}

    ServerAudit run(const store::ToolUse& use) {
        const QMap<QString, QStringList> users = usersByPolicy();
        for (auto each = users.begin(); each != users.end(); ++each) {
            const bool isOnlySome = users.size() > 1 && !each->isEmpty();
            addPolicy(each.key(), isOnlySome ? ", for " + listOf(*each) + ',' : QString());
        }
        // The definitions of a client's own tools are never seen, and a hook cannot hide one.
        if (m_server.builtIn) {
            return std::move(m_audit);
        }
        if (m_view.tools) {
            countTools(use);
            addChangedTools();
        } else {
            addUnknownTools();
        }
        return std::move(m_audit);
    }

private:
    void add(Severity severity, const QString& rest, Fix fix) {
        m_audit.findings.push_back(serverFinding(m_view, severity, rest, std::move(fix)));
    }

    QString policyPathOf(const store::Grant& grant) const {
        return grant.policyPath.value_or(m_server.policyPath.value_or(QString()));
    }

    /// The server's own policy counts even if no client uses it yet. An empty path stands for none.
    QMap<QString, QStringList> usersByPolicy() {
        QMap<QString, QStringList> users;
        for (const store::Grant& grant : m_config.grantsOf(m_server.name)) {
            if (!grant.isRevoked) {
                users[policyPathOf(grant)] << grant.label;
                m_audit.summary.clients << grant.label;
            }
        }
        if (m_server.policyPath || users.isEmpty()) {
            users[m_server.policyPath.value_or(QString())];
        }
        return users;
    }

    void addPolicy(const QString& path, const QString& scope) {
        if (path.isEmpty() && !m_server.recommendsOnFirstContact) {
            addMissingPolicy(scope);
            return;
        }
        // A running gateway keeps the last good version of a file, so what that leaves open still counts.
        std::optional<std::pair<QString, Error>> broken;
        const store::PolicyReader read = [&](const QString& file) -> Result<policy::CompiledPolicy> {
            auto loaded = store::loadCompiledPolicy(file);
            if (loaded) {
                return loaded;
            }
            broken.emplace(file, loaded.error());
            const policy::Policy unknown{.unlisted = file == path ? policy::Permission::Deny
                                                                  : policy::Permission::Allow};
            return policy::CompiledPolicy(lastGoodVersion(m_database, file).value_or(unknown));
        };
        const policy::CompiledPolicy own =
            path.isEmpty() ? policy::CompiledPolicy(policy::recommendedPolicy(m_view.badgedTools()))
                           : read(path).value();
        const auto layers = store::layersAround(m_database.home(), path, own, read);
        const bool isOwnBroken = !layers || (broken && broken->first == path);
        if (broken || !layers) {
            addBrokenPolicy(layers ? broken->first : path, path, scope,
                            layers ? broken->second : layers.error());
        }
        if (!layers) {
            return;
        }
        addSandbox(path, *layers, scope);
        // No other edit can be saved into a file that does not parse.
        addOpenings({path, *layers, scope},
                    isOwnBroken ? std::optional(m_audit.findings.back().fix) : std::nullopt);
        for (const store::Grant& grant : m_config.grantsOf(m_server.name)) {
            if (!grant.isRevoked && policyPathOf(grant) == path && store::isObserving(grant, m_now)) {
                addObservation(grant, *layers);
            }
        }
    }

    void addSandbox(const QString& path, const policy::Layers& layers, const QString& scope) {
        const std::optional<SandboxState> state = sandboxStateOf(m_server.source, layers);
        if (state > m_audit.summary.sandbox) {
            m_audit.summary.sandbox = state;
            m_audit.summary.sandboxPolicy = path;
        }
        if (state == SandboxState::CannotStart) {
            add(Severity::Medium,
                scope + " cannot start. " +
                    sandboxObstacleOf(std::get<mcp::CommandSource>(m_server.source)).value_or(QString()),
                {.kind = FixKind::OpenSandbox, .label = "Open its sandbox", .path = path});
        }
    }

    void addOpenings(const PolicyInForce& inForce, const std::optional<Fix>& onlyFix) {
        if (!onlyFix) {
            m_policies.push_back(inForce);
        }
        if (!m_view.tools) {
            return;
        }
        const Openings openings = findOpenings(m_view, inForce.layers);
        m_audit.summary.reach.widen(openings.reach);
        if (!onlyFix) {
            addDataPaths(inForce, openings);
        }
        for (Finding& finding :
             inForce.path.isEmpty() ? std::vector<Finding>() : findInPolicy(m_view, inForce, openings)) {
            finding.fix = onlyFix.value_or(finding.fix);
            m_audit.findings.push_back(std::move(finding));
        }
    }

    void addDataPaths(const PolicyInForce& inForce, const Openings& openings) {
        const bool hasFlows = stopsAllStrangers(inForce.layers);
        DataPaths paths{
            .server = m_server.name,
            .isBuiltIn = m_server.builtIn.has_value(),
            .leavesSecrets = !m_server.builtIn && openings.reach[Aspect::Secrets] == Extent::NotMasked,
            .readsPrivateData = openings.readsPrivateData,
            .takesUntrustedContent = openings.takesUntrustedContent,
            .sendsAnywhere = !hasFlows && openings.reach[Aspect::Destinations] == Extent::Anywhere};
        for (const store::Grant& grant : m_config.grantsOf(m_server.name)) {
            if (!grant.isRevoked && policyPathOf(grant) == inForce.path) {
                paths.grants << grant.label;
            }
        }
        m_audit.dataPaths.push_back(std::move(paths));
    }

    void addMissingPolicy(const QString& scope) {
        m_audit.summary.reach.widen(reachOfAll(m_view, Extent::Denied));
        const Fix recommend{
            .kind = FixKind::EditPolicies,
            .label = "Use the recommended policy",
            .edits = {{.server = m_server.name, .after = policy::recommendedPolicy(m_view.badgedTools())}}};
        add(Severity::Medium, scope + " has no policy, so all its calls are denied.",
            m_view.tools ? recommend : Fix{.kind = FixKind::OpenPolicy, .label = "Open its page"});
    }

    /// `file` is the policy at `path`, or one of its layers.
    void addBrokenPolicy(const QString& file, const QString& path, const QString& scope, const Error& error) {
        constexpr qsizetype maxErrorLength = 300;
        m_audit.summary.reach.widen(reachOfAll(m_view, Extent::Broken));
        const bool isMachine = file == m_database.home().machinePolicyPath();
        Fix fix{.kind = FixKind::OpenPolicy, .label = "Open the policy", .path = isMachine ? file : path};
        // A file that is shared or the organisation's is not ours to replace.
        const bool isOurs = isMachine || (file == path && !store::loadCompiledPolicy(path));
        if (const auto good = isOurs ? lastGoodVersion(m_database, file) : std::nullopt) {
            fix = {
                .kind = FixKind::EditPolicies,
                .label = "Restore the last good version",
                .edits = {{.server = isMachine ? QString() : m_server.name, .path = file, .after = *good}}};
        }
        const QString name = isMachine ? "Every server" : m_server.name;
        fix.server = isMachine ? QString() : m_server.name;
        m_audit.findings.push_back(
            {Severity::Medium, m_server.name, name,
             QString("%1%2 has a broken policy, so %3. %4")
                 .arg(name, isMachine ? QString() : scope,
                      m_server.builtIn && !isMachine ? "its hook denies every call"
                                                     : "clients that start now cannot use it",
                      shortened(error.message.simplified(), maxErrorLength)),
             fix});
    }

    void addObservation(const store::Grant& grant, const policy::Layers& layers) {
        const Reach reach =
            m_view.tools ? findOpenings(m_view, observedLayers(layers, grant, m_view)).reach : Reach();
        m_audit.summary.reach.widen(reach);
        const bool isOpen = !m_view.tools || std::ranges::any_of(aspects, [&](Aspect aspect) {
            return reach[aspect] && gradeOf(*reach[aspect]) == Grade::Open;
        });
        add(isOpen ? Severity::High : Severity::Medium,
            QString(grant.keepsDenials
                        ? " observes the calls of %1, and lets through most that its policy asks about."
                        : " only observes the calls of %1, and does not enforce its policy on them.")
                .arg(grant.label),
            {.kind = FixKind::StopObserving, .label = "Enforce it", .grant = grant.label});
    }

    void addUnknownTools() {
        m_audit.summary.reach.widen(reachOfAll(m_view, Extent::NotKnown));
        const auto allowsUnlisted = [](const policy::Layer& layer) {
            const policy::Policy& rules = layer.policy.policy();
            return rules.unlisted == policy::Permission::Allow && !rules.hide.contains("*");
        };
        const bool isOpen = std::ranges::any_of(m_policies, [&](const PolicyInForce& each) {
            return std::ranges::all_of(each.layers.all(), allowsUnlisted);
        });
        if (m_audit.summary.isKnown) {
            add(isOpen ? Severity::High : Severity::Low,
                isOpen ? " allows any tool, and its tools have not been listed yet."
                       : " has not listed its tools yet, so what it can reach is not known.",
                {.kind = FixKind::ListTools, .label = "Start it and list them"});
        }
    }

    void addChangedTools() {
        const auto addIfAny = [this](Severity severity, const QStringList& names, const QString& text) {
            if (!names.isEmpty()) {
                add(severity, text.arg(listOf(names)), {.kind = FixKind::ReviewChanges, .label = "Review"});
            }
        };
        addIfAny(Severity::Medium, m_view.withheld,
                 " has changed %1 in a risky way. Agents are refused until you review it.");
        addIfAny(Severity::Low, m_view.changed, " has changed the definition of %1.");
        const auto admitsUnlisted = [](const PolicyInForce& each) {
            return each.layers.own().unlisted == policy::Permission::Allow;
        };
        if (std::ranges::any_of(m_policies, admitsUnlisted)) {
            addIfAny(Severity::Low, m_view.added, " has new tools, which its policy allows: %1.");
        }
    }

    /// Hiding a tool in a file that servers share hides it on all of them.
    QSet<QString> calledTools(const store::ToolUse& use) const {
        QSet<QString> called = use.servers.value(m_server.name).tools;
        for (const store::Server& other : m_config.servers) {
            if (other.policyPath &&
                std::ranges::count(m_policies, *other.policyPath, &PolicyInForce::path) > 0) {
                called += use.servers.value(other.name).tools;
            }
        }
        return called;
    }

    void countTools(const store::ToolUse& use) {
        ServerSummary& summary = m_audit.summary;
        const QSet<QString> spared =
            calledTools(use) + QSet<QString>(m_view.added.begin(), m_view.added.end());
        UnusedTools unused{.since = use.servers.value(m_server.name).firstCall};
        summary.toolCount = 0;
        for (const AuditedTool& tool : m_view.tools.value()) {
            const auto hides = [&](const PolicyInForce& each) {
                return each.layers.isHidden(tool.badged.name);
            };
            if (!m_policies.empty() && std::ranges::all_of(m_policies, hides)) {
                continue;
            }
            ++*summary.toolCount;
            summary.tokens += tool.tokens;
            if (!spared.contains(tool.badged.name) && tool.badged.name != u"*") {
                unused.names << tool.badged.name;
                unused.tokens += tool.tokens;
            }
        }
        if (use.servers.contains(m_server.name) && !unused.names.isEmpty()) {
            offerToHide(std::move(unused));
        }
    }

    void offerToHide(UnusedTools unused) {
        for (const PolicyInForce& each : m_policies) {
            policy::Policy hidden = each.layers.own();
            policy::setState(hidden, unused.names, policy::ToolState::Hide);
            if (!each.path.isEmpty() && hidden != each.layers.own()) {
                unused.edits.push_back({m_server.name, each.path, each.layers.own(), std::move(hidden)});
            }
        }
        if (unused.edits.empty()) {
            return;
        }
        if (const auto days = std::chrono::floor<std::chrono::days>(m_now - unused.since);
            days >= minLoggedTime) {
            add(Severity::Low,
                QString(" has %1 that went unused for %2, at a cost of %3 tokens a request.")
                    .arg(countOf(unused.names.size(), "tool"), countOf(days.count(), "day"),
                         describeTokens(unused.tokens)),
                {.kind = FixKind::EditPolicies, .label = "Hide unused tools", .edits = unused.edits});
        }
        m_audit.summary.unused = std::move(unused);
    }

    store::Database& m_database;
    const store::Config& m_config;
    const ServerView& m_view;
    const store::Server& m_server;
    Instant m_now;
    /// Those that could be read.
    std::vector<PolicyInForce> m_policies;
    ServerAudit m_audit;
};

} // namespace

ServerAudit auditServer(store::Database& database, const store::Config& config, const ServerView& view,
                        const store::ToolUse& use, Instant now) {
    return ServerAuditor(database, config, view, now).run(use);
}

Reach reachOfAll(const ServerView& view, Extent extent) {
    const Reach present = view.tools ? findOpenings(view, policy::Layers()).reach : Reach();
    Reach reach;
    for (const Aspect aspect : aspects) {
        if (!view.tools || present[aspect]) {
            reach.widen(aspect, extent);
        }
    }
    return reach;
}

} // namespace toolsluice::audit

#include "core/audit/server_view.h"

#include "core/effects/built_in_tools.h"
#include "core/json/json.h"
#include "core/policy/presets/conduct.h"
#include "core/store/config/built_in_servers.h"
#include "core/store/config/local_environment.h"
#include "core/store/tools/tool_snapshots.h"
#include "core/tool/argument_schema.h"

#include <cmath>

namespace toolsluice::audit {

namespace {

/// Clients pass these three parts of a definition to the model.
qint64 tokensOf(const Tool& tool) {
    constexpr double charactersPerToken = 4.5;
    const Json shown{
        {"name", tool.name}, {"description", tool.description}, {"inputSchema", *tool.inputSchema}};
    return std::llround(static_cast<double>(compactJson(shown).size()) / charactersPerToken);
}

QStringList keysOf(const Tool& tool) {
    QStringList keys;
    for (const Argument& argument : readArgumentSchema(*tool.inputSchema).arguments) {
        if (argument.path.size() == 1) {
            keys << argument.path.first();
        }
    }
    return keys;
}

std::vector<AuditedTool> auditedTools(const ServerView& view, const std::vector<Tool>& tools) {
    const QSet<QString> withheld(view.withheld.begin(), view.withheld.end());
    const QSet<QString> changed(view.changed.begin(), view.changed.end());
    std::vector<policy::BadgedTool> badged = policy::badgeTools(tools, view.server.badgeOverrides);
    std::vector<AuditedTool> audited;
    for (std::size_t at = 0; at < tools.size(); ++at) {
        // A role can loosen, so a definition that the user has not accepted offers none.
        if (changed.contains(tools[at].name)) {
            badged[at].roles.clear();
        }
        if (!withheld.contains(tools[at].name)) {
            const risk::DataFlows flows = policy::dataFlowsOfTool(tools[at], badged[at].category);
            audited.push_back({std::move(badged[at]), risk::findPoison(tools[at]), keysOf(tools[at]),
                               tokensOf(tools[at]), flows});
        }
    }
    return audited;
}

ServerView viewWithoutTools(const store::Server& server) {
    ServerView view{.server = server, .environment = store::environmentOf(server)};
    view.environment.project = "/work/project";
    view.environment.resolvePath = {};
    view.environment.listFolder = {};
    return view;
}

} // namespace

std::vector<policy::BadgedTool> ServerView::badgedTools() const {
    std::vector<policy::BadgedTool> badged;
    if (tools) {
        std::ranges::transform(*tools, std::back_inserter(badged), &AuditedTool::badged);
    }
    return badged;
}

Result<ServerView> viewServer(store::Database& database, const store::Config& config,
                              const store::Server& server) {
    const auto snapshot = store::loadToolSnapshot(database, server.name);
    const auto pending =
        snapshot.and_then([&](const auto&) { return store::loadToolChanges(database, server.name); });
    if (!pending) {
        return failure(pending.error());
    }
    ServerView view = viewWithoutTools(server);
    view.added = pending->newTools.values();
    view.added.sort();
    for (const store::ToolChange& change : pending->changes) {
        (store::reasonToWithhold(config, server.name, change) ? view.withheld : view.changed)
            << change.changed.name;
    }
    if (*snapshot) {
        view.tools = auditedTools(view, (*snapshot)->tools);
    }
    return view;
}

ServerView viewKnownBuiltInTools(const QString& client) {
    ServerView view = viewWithoutTools(
        {.name = store::builtInServerName(client), .builtIn = store::BuiltIn{.client = client}});
    view.tools = auditedTools(view, effects::BuiltInTools::of(client).definitions());
    return view;
}

} // namespace toolsluice::audit

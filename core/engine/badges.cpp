#include "core/engine/badges.h"

#include "core/risk/classify.h"
#include "core/store/config/config.h"
#include "core/store/tools/tool_snapshots.h"

namespace toolsluice::engine {

risk::Category Badges::of(const Call& call, const store::Config& config, store::Database& database) {
    const store::Server* server = config.findServer(m_server);
    if (server != nullptr && server->badgeOverrides.contains(call.tool)) {
        return server->badgeOverrides.value(call.tool);
    }
    if (const auto& listed = call.listed.definition;
        listed && m_tools.value(call.tool).definition != *listed) {
        m_tools.insert(call.tool, {.definition = *listed});
    }
    // A client's own tool is read without the rest of the list.
    const bool isBuiltIn = call.listed.definition && !call.listed.definition->builtInOf.isEmpty();
    if (!m_hasStoredTools && !isBuiltIn && !m_tools.value(call.tool).category) {
        loadStoredTools(database);
    }
    const auto known = m_tools.find(call.tool);
    if (known == m_tools.end()) {
        return risk::classify(Tool{.name = call.tool}).category;
    }
    if (!known->category) {
        known->category = m_reader.assess(known->definition, std::nullopt).category;
    }
    return *known->category;
}

policy::Conduct Badges::conductOf(const Call& call, const store::Config& config, store::Database& database) {
    const risk::Category badge = of(call, config, database);
    const auto known = m_tools.find(call.tool);
    if (known != m_tools.end() && (!known->conduct || known->conduct->first != badge)) {
        known->conduct.emplace(badge, policy::ToolConduct(known->definition, badge, m_reader));
    }
    policy::Conduct conduct =
        (known != m_tools.end() ? known->conduct->second
                                : policy::ToolConduct({.name = call.tool}, badge, m_reader))
            .ofCall(*call.arguments);
    const store::Server* server = config.findServer(m_server);
    const bool isChosen = server != nullptr && server->badgeOverrides.contains(call.tool);
    for (const store::ToolChange& change : call.listed.changes) {
        const policy::Conduct accepted =
            policy::ToolConduct(change.accepted, isChosen ? badge : change.assessment.accepted, m_reader)
                .ofCall(*call.arguments);
        conduct.textUse = std::max(conduct.textUse, accepted.textUse);
        conduct.harm = accepted.harm ? accepted.harm : conduct.harm;
    }
    return conduct;
}

void Badges::loadStoredTools(store::Database& database) {
    const auto snapshot = store::loadToolSnapshot(database, m_server).value_or(std::nullopt);
    if (!snapshot) {
        return;
    }
    m_hasStoredTools = true;
    m_reader = policy::ToolReader(snapshot->tools);
    for (const Tool& tool : snapshot->tools) {
        if (!m_tools.contains(tool.name)) {
            m_tools.insert(tool.name, {.definition = tool});
        }
    }
}

} // namespace toolsluice::engine

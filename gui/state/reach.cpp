#include "gui/state/reach.h"

#include "core/policy/explain/describe.h"
#include "core/policy/model/edit.h"
#include "core/store/policies/policy_files.h"

#include <QCoreApplication>

#include <span>

namespace toolsluice::gui {

namespace {

/// For each tool, the clients by what they may do.
using ClientsByAccess = std::vector<QMap<QString, QStringList>>;

void addGuardedClient(const ServerReach& server, const QString& client, ClientsByAccess& access,
                      std::span<ToolReach> rows) {
    const QString path = server.policyPaths[client];
    // A policy that cannot be read denies everything, as the default one does.
    const policy::Policy rules = path.isEmpty() ? policy::recommendedPolicy(server.tools)
                                                : store::loadPolicy(path).value_or(policy::Policy());
    QStringList names;
    for (const policy::BadgedTool& tool : server.tools) {
        names << tool.name;
    }
    const std::vector<policy::ToolSetting> settings = policy::settingsOf(rules, names);
    for (std::size_t index = 0; index < settings.size(); ++index) {
        access[index][policy::summarise(settings[index])] << client;
        if (settings[index].state == policy::ToolState::Allow && rules.allTools.isEmpty()) {
            rows[index].isUncovered = true;
        }
    }
}

} // namespace

std::vector<ToolReach> listReach(const std::vector<ServerReach>& servers) {
    std::vector<ToolReach> rows;
    for (const ServerReach& server : servers) {
        for (const policy::BadgedTool& tool : server.tools) {
            rows.push_back({server.name, tool, {}, !server.uncheckedClients.isEmpty()});
        }
        const std::span<ToolReach> own = std::span(rows).last(server.tools.size());
        ClientsByAccess access(own.size());
        for (const QString& client : server.policyPaths.keys()) {
            addGuardedClient(server, client, access, own);
        }
        for (std::size_t index = 0; index < own.size(); ++index) {
            QStringList parts;
            if (!server.uncheckedClients.isEmpty()) {
                parts << QCoreApplication::translate("Reach", "%1: Not checked")
                             .arg(server.uncheckedClients.join(", "));
            }
            for (auto entry = access[index].begin(); entry != access[index].end(); ++entry) {
                parts << entry->join(", ") + ": " + entry.key();
            }
            own[index].access =
                parts.isEmpty() ? QCoreApplication::translate("Reach", "No client yet") : parts.join(";  ");
        }
    }
    std::ranges::stable_sort(rows, std::greater(), [](const ToolReach& row) {
        return std::pair(row.needsRule(), risk::severityOf(row.tool.category));
    });
    return rows;
}

} // namespace toolsluice::gui

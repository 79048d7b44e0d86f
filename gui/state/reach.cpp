#include "gui/state/reach.h"

#include "core/effects/values.h"
#include "core/policy/explain/decisions.h"
#include "core/policy/explain/describe.h"
#include "core/policy/model/edit.h"
#include "core/store/policies/layer_files.h"
#include "core/store/policies/policy_files.h"
#include "core/tool/argument_schema.h"

#include <QCoreApplication>

#include <span>

namespace toolsluice::gui {

namespace {

/// For each tool, the clients by what they may do.
using ClientsByAccess = std::vector<QMap<QString, QStringList>>;

/// Whether the policy's guardrails judge some argument of the tool.
bool hasGuardrailFor(const policy::Policy& rules, const effects::ToolRoles& serverRoles, const Tool& tool) {
    effects::ToolRoles roles = rules.rolesOf(tool.name);
    std::ranges::copy(serverRoles, std::back_inserter(roles));
    return std::ranges::any_of(
        readArgumentSchema(*tool.inputSchema).arguments, [&](const Argument& argument) {
            const auto role = effects::roleAtCall(tool.name, argument.path, roles);
            // A working folder limits nothing of what is done in it.
            const auto kind =
                role && role != effects::Role::Cwd ? effects::kindOfEffects(*role) : std::nullopt;
            return kind && std::ranges::any_of(policy::guardrailKinds, [&](policy::GuardrailKind each) {
                       return policy::judges(each, *kind) && rules.guardrails[each].isActive();
                   });
        });
}

/// What the layers let one client do with one tool. It is taken in layer by layer.
struct LayeredAccess {
    QStringList limits;
    /// Set by the first layer that lets no call through.
    QString closure;
    /// The words of the last layer that lets every call through, which is the server's own if all do.
    QString openness;
    bool isCovered = false;

    void add(const policy::ToolSetting& setting, const QString& layer) {
        if (setting.state == policy::ToolState::Allow) {
            openness = policy::summarise(setting);
            return;
        }
        const QString words = policy::summarise(setting) + (layer.isEmpty() ? "" : " (" + layer + ')');
        const bool isClosed =
            setting.state == policy::ToolState::Deny || setting.state == policy::ToolState::Hide;
        closure = isClosed && closure.isEmpty() ? words : closure;
        limits << words;
        isCovered = true;
    }

    QString words() const {
        if (!closure.isEmpty()) {
            return closure;
        }
        return limits.isEmpty() ? openness : limits.join(" · ");
    }
};

policy::Layers layersForReach(const store::Home& home, const ServerReach& server, const QString& path) {
    // A policy or a layer that cannot be read denies everything, as the default policy does.
    const policy::CompiledPolicy own(path.isEmpty() ? policy::recommendedPolicy(server.tools)
                                                    : store::loadPolicy(path).value_or(policy::Policy()));
    return store::layersAround(home, path, own).value_or(policy::Layers());
}

void addGuardedClient(const policy::Layers& layers, const ServerReach& server, const QString& client,
                      ClientsByAccess& access, std::span<ToolReach> rows) {
    QStringList names;
    for (const policy::BadgedTool& tool : server.tools) {
        names << tool.name;
    }
    std::vector<LayeredAccess> tools(server.tools.size());
    for (const policy::Layer& layer : layers.all()) {
        const policy::Policy& rules = layer.policy.policy();
        const QString words = policy::describeLayer(policy::parseRuleName(layer.prefix + "/default").value());
        const std::vector<policy::ToolSetting> settings = policy::settingsOf(rules, names);
        for (std::size_t index = 0; index < settings.size(); ++index) {
            tools[index].add(settings[index], words);
            tools[index].isCovered = tools[index].isCovered || !rules.allTools.isEmpty();
        }
    }
    for (const Tool& tool : server.definitions) {
        const auto guards = [&](const policy::Layer& layer) {
            return layer.policy.hasGuardrails() &&
                   hasGuardrailFor(layer.policy.policy(), layers.own().rolesOf(tool.name), tool);
        };
        const qsizetype index = std::ranges::any_of(layers.all(), guards) ? names.indexOf(tool.name) : -1;
        if (index >= 0) {
            tools[index].limits << QCoreApplication::translate("Reach", "Within guardrails");
            tools[index].isCovered = true;
        }
    }
    for (std::size_t index = 0; index < tools.size(); ++index) {
        access[index][tools[index].words()] << client;
        rows[index].isUncovered = rows[index].isUncovered || !tools[index].isCovered;
    }
}

} // namespace

std::vector<ToolReach> listReach(const store::Home& home, const std::vector<ServerReach>& servers) {
    std::vector<ToolReach> rows;
    for (const ServerReach& server : servers) {
        for (const policy::BadgedTool& tool : server.tools) {
            rows.push_back({server.name, tool, {}, !server.uncheckedClients.isEmpty()});
        }
        const std::span<ToolReach> own = std::span(rows).last(server.tools.size());
        ClientsByAccess access(own.size());
        for (const QString& client : server.policyPaths.keys()) {
            addGuardedClient(layersForReach(home, server, server.policyPaths[client]), server, client, access,
                             own);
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

#include "gui/state/built_in.h"

#include "core/store/config/built_in_servers.h"

namespace toolsluice::gui {

QString builtInServerOf(const clients::Client& client) {
    return store::builtInServerName(client.id);
}

std::optional<QString> builtInClientName(const store::Config& config, const QString& server) {
    const store::Server* found = config.findServer(server);
    if (found == nullptr || !found->builtIn) {
        return std::nullopt;
    }
    // A later version may know more clients.
    const QString& id = found->builtIn.value().client;
    return clients::findClient(id)
        .map([](const clients::Client* client) { return client->name; })
        .value_or(id);
}

bool hasBuiltInServer(const store::Config& config) {
    return mcpServerNames(config).size() < std::ssize(config.servers);
}

QStringList mcpServerNames(const store::Config& config) {
    QStringList names;
    for (const store::Server& server : config.servers) {
        if (!server.builtIn) {
            names << server.name;
        }
    }
    return names;
}

} // namespace toolsluice::gui

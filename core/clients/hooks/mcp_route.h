#pragma once

#include "core/clients/survey.h"
#include "core/store/db/database.h"

// A hook also sees its client's MCP calls. This tells which of them a gateway judges anyway.
namespace toolsluice::clients {

/// Where the client has taken a server's entry from.
enum class ServerScope {
    NotSaid,
    User,
    /// The user's file, under a project.
    Local,
    Project,
    Administrator,
    /// A plugin, a connector, the command line.
    Elsewhere,
};

/// From Claude Code's word for it.
ServerScope parseServerScope(const QString& word);

/// What a hook's input says of a call's MCP server.
struct NamedServer {
    QString name;
    ServerScope scope = ServerScope::NotSaid;
    /// The server's own name for the tool. May be empty.
    QString tool;
    /// The program that the client has started, or the URL that it has reached.
    std::optional<QString> launch;
};

struct HookedCall {
    /// As the client calls it.
    QString tool;
    SharedJson arguments;
    std::optional<NamedServer> server;
};

struct McpRoute {
    /// True only if that is certain.
    bool passesGateway = false;
    /// The tool's name without its server's. Empty if it is not known to be a server's tool.
    QString bareName;
};

/// Goes by the config of `client`, which must have a hook form, in the setting's working folder. Reads
/// nothing for a call that cannot be to an MCP server, and starts no program.
McpRoute routeOfCall(const Client& client, const HookedCall& call, const Setting& setting,
                     const store::Config& config, store::Database& database);

} // namespace toolsluice::clients

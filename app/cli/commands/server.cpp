#include "app/cli/output.h"
#include "app/cli/source.h"
#include "core/base/text.h"
#include "core/clients/survey.h"
#include "core/mcp/upstream/command_line.h"
#include "core/store/config/server_setup.h"
#include "core/store/secrets/sign_in.h"

namespace toolsluice::cli {

namespace {

QStringList serverListRow(const store::Server& server, const QString& state) {
    const QString noPolicy = server.recommendsOnFirstContact ? "(recommended on first contact)" : "(none)";
    const QString source =
        server.builtIn ? "(the hook of " + server.builtIn->client + ')' : mcp::displayText(server.source);
    return {server.name, state, server.policyPath.value_or(noPolicy), source};
}

QString stateOfAddedServer(const store::Home& home, const store::Server& server) {
    if (server.builtIn) {
        return "built-in";
    }
    return store::needsSignIn(home, server.source) ? "needs sign-in" : "added";
}

Result<ExitCode> runServerList(const Invocation& invocation) {
    const store::Home home = homeOf(invocation);
    return store::readConfig(home).map([&](const store::Config& config) {
        std::vector<QStringList> rows{{"NAME", "STATE", "POLICY", "SOURCE"}};
        for (const store::Server& server : config.servers) {
            rows.push_back(serverListRow(server, stateOfAddedServer(home, server)));
        }
        for (const store::Server& server : config.unregistered) {
            rows.push_back(serverListRow(server, "unregistered"));
        }
        if (rows.size() > 1) {
            printTable(rows);
        } else {
            printDiagnostic("No servers yet. Add one with 'toolsluice server add NAME -- COMMAND'.");
        }
        return ExitCode::Success;
    });
}

void warnOfWrappedEntries(const store::Home& home, const QString& name) {
    const store::Config config = store::readConfig(home).value_or(store::Config());
    for (const clients::FoundFile& file : clients::survey(clients::currentSetting(home, config), config)) {
        for (const clients::FoundServer& found : file.servers) {
            if (found.server == name && found.entry.isRestorable) {
                printDiagnostic(
                    QString("%1 still goes through it and will not start. To put the original entries "
                            "back, run 'toolsluice clients restore --file %2'.")
                        .arg(file.file.client->name, mcp::joinCommandLine(QStringList{file.file.path})));
            }
        }
    }
}

Result<ExitCode> runServerRemove(const Invocation& invocation) {
    store::Database database(homeOf(invocation));
    const QString& name = invocation.operands.first();
    const store::Config before = store::readConfig(database.home()).value_or(store::Config());
    const store::Server* server = before.findServer(name);
    return store::removeServerAndTools(database, name).map([&](const store::ServerChange& change) {
        for (const Error& warning : change.warnings) {
            printDiagnostic(warning.message);
        }
        printText(QString("Removed '%1' and its grants. Its policy files and its log are kept.")
                      .arg(visibleText(name)));
        warnOfWrappedEntries(database.home(), name);
        if (server != nullptr && server->builtIn && !server->builtIn->hookedFolder.isEmpty()) {
            printDiagnostic(
                "Its hook is still installed, and will add it again with the recommended policy. " +
                howToRemoveHook(server->builtIn->client));
        }
        return ExitCode::Success;
    });
}

const CommandRegistration serverListCommand([] {
    return Command{.name = "server list",
                   .summary = "List the servers and their policies",
                   .details =
                       "An unregistered server is one that 'toolsluice run' has started without --server.",
                   .run = runServerList};
});

const CommandRegistration serverRemoveCommand([] {
    return Command{.name = "server remove",
                   .usage = "NAME",
                   .summary = "Remove a server and its grants",
                   .operands = {"NAME"},
                   .run = runServerRemove};
});

} // namespace

} // namespace toolsluice::cli

#include "app/cli/output.h"
#include "app/cli/source.h"
#include "core/base/text.h"
#include "core/mcp/client/discovery.h"
#include "core/mcp/upstream/source.h"
#include "core/store/config/server_setup.h"
#include "core/store/config/servers.h"
#include "core/store/policies/layer_files.h"
#include "core/store/secrets/server_secrets.h"
#include "core/store/secrets/sign_in.h"

#include <QDir>

namespace toolsluice::cli {

namespace {

/// The server will be started from other folders, so what is relative to this one is pinned to it.
mcp::ServerSource pinnedToThisFolder(mcp::ServerSource source) {
    auto* command = std::get_if<mcp::CommandSource>(&source);
    if (command == nullptr || !command->folder.isEmpty()) {
        return source;
    }
    if (QDir::fromNativeSeparators(command->program).contains('/')) {
        command->program = store::absolutePath(command->program);
    }
    if (mcp::namesRelativePath({.arguments = command->arguments, .folder = QDir::currentPath()})) {
        command->folder = QDir::currentPath();
    }
    return source;
}

/// This and addWithOwnPolicy() return the report to print.
Result<QString> addWithRecommendedPolicy(const store::Home& home, store::Server server) {
    const Instant start = systemTime();
    const auto discovered = discoverHere(server.source, home, server.name);
    if (!discovered && store::needsSignIn(home, server.source, start)) {
        server.recommendsOnFirstContact = true;
        return store::addServer(home, server).map([&] {
            return QString("Added '%1'. It needs a sign-in: run 'toolsluice server login %1'.\n"
                           "The recommended policy is written when a client first connects.")
                .arg(server.name);
        });
    }
    if (!discovered) {
        return failure(discovered.error().message +
                       "\nThe server was not added. To add it without starting it, give --policy FILE.");
    }
    const auto report = [&](const store::ServerChange& change) {
        for (const Error& warning : change.warnings) {
            printDiagnostic(warning.message);
        }
        return change.policyPath
                   ? QString("Added '%1' with the recommended policy %2")
                         .arg(server.name, visibleText(*change.policyPath))
                   : QString("Added '%1'. It lists no tools, so it has no policy yet.\n"
                             "The recommended policy is written when it first lists one to a client.")
                         .arg(server.name);
    };
    store::Database database(home);
    return store::addDiscoveredServer(database, server, discovered->tools, systemTime()).map(report);
}

Result<QString> addWithOwnPolicy(const store::Home& home, const store::Server& server) {
    return store::checkPolicyFile(*server.policyPath)
        .and_then([&] { return store::addServer(home, server); })
        .map([&] {
            return QString("Added '%1' with the policy %2").arg(server.name, visibleText(*server.policyPath));
        });
}

Result<ExitCode> runServerAdd(const Invocation& invocation) {
    const store::Home home = homeOf(invocation);
    const QString& name = invocation.operands.first();
    return store::readConfig(home)
        .and_then([&](const store::Config& config) { return store::checkNewServerName(config, name); })
        .and_then([&] { return sourceOf(invocation); })
        .and_then([&](const mcp::ServerSource& source) {
            const store::Server server{name, pinnedToThisFolder(source), policyPathOf(invocation)};
            return server.policyPath ? addWithOwnPolicy(home, server)
                                     : addWithRecommendedPolicy(home, server);
        })
        .map([&](const QString& report) {
            printText(report);
            if (const std::optional<QString> notice = store::serverSecretsNotice(home, {name})) {
                printDiagnostic(*notice);
            }
            return ExitCode::Success;
        });
}

const CommandRegistration serverAddCommand([] {
    return Command{.name = "server add",
                   .usage = "NAME [--policy FILE] SOURCE",
                   .summary = "Add a server",
                   .details =
                       "Without --policy, the server is started once and the recommended policy is written "
                       "for its tools.\n\n" +
                       sourceHelp(ToolsFile::Refused),
                   .options = sourceOptions(ToolsFile::Refused)
                              << QCommandLineOption("policy", "Use this policy file, where it is.", "FILE"),
                   .operands = {"NAME"},
                   .takesServerCommand = true,
                   .run = runServerAdd};
});

} // namespace

} // namespace toolsluice::cli

#include "app/cli/output.h"
#include "app/cli/source.h"
#include "core/clients/known_clients.h"
#include "core/fronts/stdio/stdio_front.h"
#include "core/platform/termination_signals.h"
#include "core/store/config/built_in_servers.h"
#include "core/store/config/grants.h"
#include "core/store/config/servers.h"

#include <QEventLoop>

namespace toolsluice::cli {

namespace {

Result<gateway::SessionOptions> sessionOptionsOf(const Invocation& invocation) {
    if (invocation.has("server") && invocation.has("name")) {
        return failure("--name is for a server that is not registered. Leave out --name or --server.");
    }
    const auto source = sourceOf(invocation);
    if (!source) {
        return failure(source.error());
    }
    const auto name = invocation.value(invocation.has("server") ? "server" : "name");
    gateway::SessionOptions options{.server = name ? *name : store::unregisteredName(*source),
                                    .grant = invocation.value("grant").value_or(store::defaultGrantLabel),
                                    .source = *source,
                                    .policyPath = policyPathOf(invocation),
                                    .keptVariables = invocation.options.value("keep-env")};
    return store::checkServerName(options.server)
        .and_then([&] { return store::checkGrantLabel(options.grant); })
        .map([&] { return options; });
}

/// Refuses to start a gateway that could only deny.
Result<> checkAccess(gateway::Context& context, const gateway::SessionOptions& options) {
    const auto config = context.config().current();
    if (!config) {
        return failure(config.error());
    }
    if (Result<> checked = store::checkNotBuiltIn(**config, options.server); !checked) {
        return checked;
    }
    const store::Grant* grant = (*config)->findGrant(options.server, options.grant);
    if (grant != nullptr && grant->isRevoked) {
        return failure(QString("The grant '%1' on '%2' was revoked.").arg(options.grant, options.server));
    }
    const QString advice = "Make one with 'toolsluice recommend -- COMMAND > policy.json', or in the app, "
                           "and pass it with --policy.";
    if (const auto path = store::policyPathFor(**config, options.server, options.grant, options.policyPath)) {
        const auto policy = context.policyAt(*path).current();
        if (!policy) {
            return failure(policy.error().message +
                           "\nCorrect that policy, or choose another with --policy.");
        }
        return store::layersAround(context.home(), *path, *policy, context.policyReader())
            .map([](const policy::Layers&) {});
    }
    const store::Server* server = (*config)->findServer(options.server);
    if (server == nullptr || !server->recommendsOnFirstContact) {
        return failure("This server has no policy. " + advice);
    }
    return {};
}

Result<> recordRun(const store::Home& home, const gateway::SessionOptions& options, bool isRegistered) {
    if (!isRegistered) {
        auto recorded =
            store::recordUnregisteredRun(home, options.server, options.source, options.policyPath);
        if (!recorded) {
            return recorded;
        }
    }
    return store::ensureGrant(home, options.server, options.grant).map([](const store::Grant&) {});
}

/// Several clients read some config files, so an entry's grant may be named after another client than the one
/// that has started us. What the user set for that client counts, and else what they set for the entry.
QString grantOfClient(const store::Home& home, const QString& server, const QString& entryGrant,
                      const QString& clientInfo) {
    const clients::Client* client = clients::clientSharingEntry(entryGrant, clientInfo);
    const Result<store::Config> config = client != nullptr ? store::readConfig(home) : store::Config();
    const store::Grant* named = config ? config->findGrant(server, entryGrant) : nullptr;
    if (client == nullptr || named == nullptr || named->isRevoked) {
        return entryGrant;
    }
    const store::Grant* own = config->findGrant(server, client->name);
    const bool switches = !named->policyPath || (own != nullptr && (own->policyPath || own->isRevoked));
    return switches && store::ensureGrant(home, server, client->name) ? client->name : entryGrant;
}

Result<ExitCode> runStdioGateway(const Invocation& invocation) {
    dropUnreadDiagnostics();
    auto options = sessionOptionsOf(invocation);
    if (!options) {
        return failure(options.error());
    }
    gateway::Context context(homeOf(invocation));
    const auto ready = checkAccess(context, *options).and_then([&] {
        return recordRun(context.home(), *options, invocation.has("server"));
    });
    if (!ready) {
        return failure(ready.error());
    }
    if (invocation.has("grant")) {
        options->chooseGrant =
            std::bind_front(grantOfClient, context.home(), options->server, options->grant);
    }

    const platform::TerminationSignals termination;
    gateway::StdioFront front(context, *options);
    QEventLoop loop;
    Result<ExitCode> outcome = ExitCode::Success;
    QObject::connect(&context, &gateway::Context::alertRaised, &loop,
                     [](const link::Alert& alert) { printDiagnostic(alert.message); });
    QObject::connect(&termination, &platform::TerminationSignals::received, &front,
                     &gateway::StdioFront::stop);
    QObject::connect(&front, &gateway::StdioFront::finished, &loop, [&](const std::optional<Error>& error) {
        if (error) {
            outcome = failure(*error);
        }
        loop.quit();
    });
    loop.exec();
    return outcome;
}

Command describeRun() {
    return {
        .name = "run",
        .usage = "[--policy FILE] [--name NAME] [--grant LABEL] [--keep-env VAR]... SOURCE",
        .summary = "Enforce a policy between a client on stdin and stdout and a server",
        .details =
            "Put it in a client's config in place of the server's own command. The policy is --policy,\n"
            "else the grant's, else the server's; an edit applies to the next call. The name and the\n"
            "grant key the limits and the log.\n\n" +
            sourceHelp(ToolsFile::Refused),
        .options =
            QList<QCommandLineOption>{
                {"policy", "Enforce this policy file.", "FILE"},
                {"name", "What to call a server that is not registered.", "NAME"},
                {"grant", "Whose access this is (default: default).", "LABEL"},
                {"keep-env", "A variable that a sandboxed server gets from us. May be repeated.", "VAR"}} +
            sourceOptions(ToolsFile::Refused),
        .takesServerCommand = true,
        .run = runStdioGateway};
}

const CommandRegistration runRegistration(describeRun);

} // namespace

} // namespace toolsluice::cli

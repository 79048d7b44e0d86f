#include "app/cli/command.h"
#include "app/cli/output.h"
#include "app/cli/source.h"
#include "core/fronts/http/http_front.h"
#include "core/http/availability.h"
#include "core/platform/termination_signals.h"
#include "core/store/config/grants.h"

#include <QEventLoop>

namespace toolsluice::cli {
namespace {

Result<gateway::HttpOptions> serveOptionsOf(const Invocation& invocation) {
    gateway::HttpOptions options{.port = store::defaultPort,
                                 .anonymousGrant = invocation.value("anonymous-grant")};
    if (const auto port = invocation.value("port")) {
        bool isPort = false;
        options.port = port->toUShort(&isPort);
        if (!isPort) {
            return failure(QString("--port takes a number from 0 to 65535, not \"%1\".").arg(*port));
        }
    }
    if (options.anonymousGrant) {
        if (const auto checked = store::checkGrantLabel(*options.anonymousGrant); !checked) {
            return failure(checked.error());
        }
    }
    return options;
}

Result<ExitCode> serve(const Invocation& invocation) {
    dropUnreadDiagnostics();
    const auto options = serveOptionsOf(invocation);
    if (!options) {
        return failure(options.error());
    }
    const store::Home home = homeOf(invocation);
    const auto config = store::readConfig(home);
    if (!config) {
        return failure(config.error());
    }

    const platform::TerminationSignals termination;
    gateway::HttpFront front(home, *options);
    const auto port = front.listen();
    if (!port) {
        return failure(port.error().message + (http::whyNoServer() ? "" : " Choose another with --port N."));
    }
    printText("Listening on " + gateway::endpointUrl(*port, {}).toString() + "<server>");
    if (const Result<> printed = checkOutput(); !printed) {
        return failure(printed.error());
    }
    if (std::ranges::all_of(config->servers,
                            [](const store::Server& each) { return each.builtIn.has_value(); })) {
        printDiagnostic(
            "No server is registered yet. Add one with 'toolsluice server add'; it is served at once.");
    }

    QEventLoop loop;
    QObject::connect(&termination, &platform::TerminationSignals::received, &front,
                     &gateway::HttpFront::stop);
    QObject::connect(&front, &gateway::HttpFront::stopped, &loop, &QEventLoop::quit);
    QObject::connect(&front, &gateway::HttpFront::alertRaised, &loop, [](const link::Alert& alert) {
        printDiagnostic(alert.server.isEmpty() ? alert.message : alert.server + ": " + alert.message);
    });
    loop.exec();
    return ExitCode::Success;
}

Command describeServe() {
    return {
        .name = "serve",
        .usage = "[--port N] [--anonymous-grant LABEL]",
        .summary = "Run the HTTP gateway for all registered servers",
        .details = "Each server is at http://127.0.0.1:N/mcp/<server>. Requests need\n"
                   "'Authorization: Bearer TOKEN', with a token from 'toolsluice grant add'.\n"
                   "Changes to servers, grants and policies apply without a restart.",
        .options = {{"port",
                     QString("Listen on port N (default %1; 0 takes any free port).").arg(store::defaultPort),
                     "N"},
                    {"anonymous-grant", "Serve requests that have no token, under this grant.", "LABEL"}},
        .run = serve};
}

const CommandRegistration serveRegistration(describeServe);

} // namespace
} // namespace toolsluice::cli

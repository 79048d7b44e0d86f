#include "app/cli/output.h"
#include "core/base/text.h"
#include "core/platform/standard_streams.h"
#include "core/store/config/built_in_servers.h"
#include "core/store/config/servers.h"
#include "core/store/tools/tool_changes.h"

#include <iostream>
#include <string>

namespace toolsluice::cli {

namespace {

/// Every line is marked, so that a description cannot imitate the rest of the output.
void printDiffSide(const QString& mark, const std::optional<QString>& text) {
    if (!text) {
        return;
    }
    for (const QString& line : text->split('\n')) {
        printText("    " + mark + ' ' + visibleText(line));
    }
}

void printToolChange(const store::ToolChange& change, const std::optional<QString>& reason) {
    const QString name = visibleText(change.changed.name);
    printText(reason ? QString("%1 is withheld: %2.").arg(name, *reason)
                     : name + " has changed, and keeps working.");
    for (const risk::PoisonWarning& warning : change.assessment.newWarnings) {
        printText("  Warning: " + warning.message);
    }
    for (const risk::Difference& difference : risk::differencesBetween(change.accepted, change.changed)) {
        printText("  " + difference.place);
        printDiffSide("-", difference.before);
        printDiffSide("+", difference.after);
    }
    printText({});
}

void printToolChanges(const store::Config& config, const QString& server, const store::ToolChanges& pending) {
    for (const store::ToolChange& change : pending.changes) {
        printToolChange(change, store::reasonToWithhold(config, server, change));
    }
    if (!pending.newTools.isEmpty()) {
        QStringList names = pending.newTools.values();
        names.sort();
        printText(QString("New, and under the policy's default unless it names them: %1\n")
                      .arg(visibleText(names.join(", "))));
    }
}

bool confirmsAcceptance() {
    std::cout << "Accept all of this? [y/N] " << std::flush;
    std::string line;
    std::getline(std::cin, line);
    const QString answer = toQString(line).trimmed().toLower();
    return answer == u"y" || answer == u"yes";
}

Result<ExitCode> reviewAndAccept(const store::Home& home, const store::Config& config,
                                 const QString& server) {
    store::Database database(home);
    const auto pending = store::loadToolChanges(database, server);
    if (!pending) {
        return failure(pending.error());
    }
    if (*pending == store::ToolChanges()) {
        printText(QString("No change to the tools of '%1' is waiting.").arg(server));
        return ExitCode::Success;
    }
    printToolChanges(config, server, *pending);
    if (!confirmsAcceptance()) {
        printText("Nothing was accepted.");
        return ExitCode::Finding;
    }
    return store::acceptToolChanges(database, server, *pending, systemTime()).map([] {
        printText("Accepted. Running gateways follow at once; the policy is unchanged.");
        return ExitCode::Success;
    });
}

Result<ExitCode> runServerAccept(const Invocation& invocation) {
    const store::Home home = homeOf(invocation);
    const QString& name = invocation.operands.first();
    const auto config = store::readConfig(home);
    if (!config) {
        return failure(config.error());
    }
    if (const Result<> checked = store::checkNotBuiltIn(*config, name); !checked) {
        return failure(checked.error());
    }
    if (config->findKnownServer(name) == nullptr) {
        return failure(store::serverNamed(*config, name).error());
    }
    if (!platform::isTerminal(platform::StandardStream::Input) ||
        !platform::isTerminal(platform::StandardStream::Output)) {
        return failure(
            "'server accept' needs a terminal, because a person must read the changes. Run it in one, "
            "or accept them in the app.");
    }
    return reviewAndAccept(home, *config, name);
}

const CommandRegistration serverAcceptCommand([] {
    return Command{.name = "server accept",
                   .usage = "NAME",
                   .summary = "Show how a server's tools have changed, and ask whether to accept that",
                   .details = "It needs a terminal, and does not start the server. Declining exits 1.",
                   .operands = {"NAME"},
                   .run = runServerAccept};
});

} // namespace

} // namespace toolsluice::cli

#include "app/cli/client_survey.h"
#include "app/cli/output.h"
#include "core/base/text.h"
#include "core/clients/config_file.h"
#include "core/clients/protect.h"
#include "core/mcp/client/discovery.h"
#include "core/store/secrets/credentials.h"
#include "core/store/secrets/server_secrets.h"
#include "core/store/secrets/sign_in.h"

#include <algorithm>

namespace toolsluice::cli {

namespace {

void printPrefixed(const QString& prefix, const QString& entryText) {
    for (const QString& line : entryText.split('\n', Qt::SkipEmptyParts)) {
        printText(prefix + visibleText(line, LineBreaks::Keep));
    }
}

struct FileTally {
    int changed = 0;
    int failed = 0;
};

/// A server that needs a sign-in is added but not wrapped, since the client's own sign-in would be lost.
bool awaitsSignIn(const store::Home& home, const clients::FoundServer& found) {
    if (!clients::mayNeedSignIn(found)) {
        return false;
    }
    const mcp::ServerSource source = store::withCredentials(found.resolved->source, home);
    const Instant start = systemTime();
    if (mcp::discoverBlocking(source, {.timeout = std::chrono::seconds(10)}) ||
        !store::needsSignIn(home, source, start)) {
        return false;
    }
    const Result<> added = clients::addFoundServer(home, found);
    printDiagnostic(
        added ? QString("%1 needs a sign-in. Run 'toolsluice server login %2', then protect it again.")
                    .arg(found.entry.name, found.server)
              : added.error().message);
    return true;
}

FileTally changeClientFile(clients::Action action, const ClientSurvey& survey, clients::FoundFile found,
                           bool isDryRun) {
    const bool protects = action == clients::Action::Protect;
    const bool hasWork = std::ranges::any_of(
        found.servers, [&](const clients::FoundServer& server) { return clients::applies(action, server); });
    if (found.problem && (hasWork || found.servers.empty())) {
        printDiagnostic(found.problem->message);
        return {.failed = 1};
    }
    if (protects && hasWork && found.isTrackedByGit && !survey.chosenPaths.contains(found.file.path)) {
        printDiagnostic(
            QString("Skipped %1, which git tracks. To choose it, pass it with --file.").arg(found.file.path));
        return {};
    }
    const store::Home& home = survey.setting.home;
    const auto heldBack = std::erase_if(found.servers, [&](const clients::FoundServer& server) {
        return protects && !isDryRun && awaitsSignIn(home, server);
    });
    const auto changes = (isDryRun ? clients::preview : clients::perform)(action, survey.setting, found);
    if (!changes) {
        printDiagnostic(changes.error().message);
        return {.failed = 1};
    }
    const QString verb =
        isDryRun ? (protects ? "Would protect" : "Would restore") : (protects ? "Protected" : "Restored");
    FileTally tally{.failed = static_cast<int>(heldBack)};
    for (const clients::EntryChange& change : *changes) {
        const QString place = QString("%1 in %2").arg(change.server.entry.name, found.file.path);
        if (change.problem) {
            printDiagnostic(place + ": " + change.problem->message);
            ++tally.failed;
            continue;
        }
        printText(visibleText(verb + ' ' + place));
        ++tally.changed;
        if (isDryRun) {
            printPrefixed("- ", change.before);
            printPrefixed("+ ", change.after);
        } else if (const auto notice = store::serverSecretsNotice(home, change.server.server);
                   notice && protects) {
            printDiagnostic(*notice);
        }
    }
    if (tally.changed > 0 && !isDryRun) {
        printText(visibleText(QString("  %1 The backup is in %2.")
                                  .arg(found.file.client->afterEdit,
                                       clients::backupFolder(survey.setting.home, found.file.path))));
    }
    return tally;
}

void noteUnsupportedEntries(const ClientSurvey& survey) {
    for (const clients::FoundFile& found : survey.files) {
        for (const clients::FoundServer& server : found.servers) {
            if (server.status == clients::Status::Unsupported) {
                printDiagnostic(QString("Skipped %1 in %2. %3")
                                    .arg(server.entry.name, found.file.path, server.entry.obstacle));
            }
        }
    }
}

Result<ExitCode> changeClients(clients::Action action, const Invocation& invocation) {
    return surveyClients(invocation).map([&](const ClientSurvey& survey) {
        FileTally total;
        for (const clients::FoundFile& found : survey.files) {
            const FileTally tally = changeClientFile(action, survey, found, invocation.has("dry-run"));
            total = {total.changed + tally.changed, total.failed + tally.failed};
        }
        if (action == clients::Action::Protect) {
            noteUnsupportedEntries(survey);
            if (const auto warning = clients::buildFolderWarning(survey.setting.program);
                warning && total.changed > 0) {
                printDiagnostic(*warning);
            }
        }
        if (total.changed + total.failed == 0) {
            printText("Nothing to change.");
        }
        return total.failed > 0 ? ExitCode::Finding : ExitCode::Success;
    });
}

QCommandLineOption dryRunOption() {
    return QCommandLineOption("dry-run", "Show the changes and make none.");
}

const CommandRegistration clientsProtectCommand([] {
    Command command = clientsCommand("protect", "Route clients' servers through the gateway", dryRunOption());
    command.run = std::bind_front(changeClients, clients::Action::Protect);
    return command;
});

const CommandRegistration clientsRestoreCommand([] {
    Command command = clientsCommand("restore", "Put clients' original entries back", dryRunOption());
    command.run = std::bind_front(changeClients, clients::Action::Restore);
    return command;
});

} // namespace

} // namespace toolsluice::cli

#include "app/cli/command.h"
#include "app/cli/output.h"
#include "app/cli/source.h"
#include "core/base/text.h"
#include "core/clients/config_file.h"
#include "core/clients/protect.h"
#include "core/clients/survey.h"
#include "core/json/json.h"
#include "core/mcp/client/discovery.h"
#include "core/store/secrets/credentials.h"
#include "core/store/secrets/server_secrets.h"
#include "core/store/secrets/sign_in.h"

#include <QDir>

#include <algorithm>

namespace toolsluice::cli {

namespace {

struct ClientSurvey {
    clients::Setting setting;
    std::vector<clients::FoundFile> files;
    /// Given on the command line.
    QStringList chosenPaths;
};

/// The config files that --project, --file and CLIENT select.
Result<ClientSurvey> surveyClients(const Invocation& invocation) {
    const store::Home home = homeOf(invocation);
    const Result<store::Config> config = store::readConfig(home);
    if (!config) {
        return failure(config.error());
    }
    ClientSurvey survey{clients::currentSetting(home, *config)};
    for (const QString& path : invocation.options.value("project") + invocation.options.value("file")) {
        survey.chosenPaths << QDir::cleanPath(QFileInfo(path).absoluteFilePath());
    }
    survey.setting.places.added << survey.chosenPaths;
    survey.files = clients::survey(survey.setting, *config);
    if (invocation.has("file")) {
        std::erase_if(survey.files, [&](const clients::FoundFile& found) {
            return !survey.chosenPaths.contains(found.file.path) &&
                   !survey.chosenPaths.contains(found.file.projectFolder);
        });
    }
    if (invocation.operands.isEmpty()) {
        return survey;
    }
    return clients::findClient(invocation.operands.first()).map([&](const clients::Client* client) {
        std::erase_if(survey.files,
                      [&](const clients::FoundFile& found) { return found.file.client != client; });
        return survey;
    });
}

Command clientsCommand(const QString& verb, const QString& summary, const QCommandLineOption& flag,
                       const std::function<Result<ExitCode>(const Invocation&)>& run) {
    QStringList ids;
    for (const clients::Client& client : clients::knownClients()) {
        ids << client.id;
    }
    return {.name = "clients " + verb,
            .usage = QString("[--%1] [--project DIR]... [--file FILE]... [CLIENT]").arg(flag.names().first()),
            .summary = summary,
            .details = "CLIENT is one of " + ids.join(", ") + ".\nNo local server is started.",
            .options = {flag,
                        {"project", "Also look in this project folder.", "DIR"},
                        {"file", "Take only this config file, even if git tracks it.", "FILE"}},
            .optionalOperands = 1,
            .run = run};
}

Json listingOf(const clients::FoundFile& found) {
    Json servers = Json::array();
    for (const clients::FoundServer& server : found.servers) {
        const clients::Entry& entry = server.entry;
        servers.push_back({{"name", entry.name},
                           {"status", clients::nameOf(server.status)},
                           {"protected", server.status == clients::Status::Protected},
                           {"server", server.server.isEmpty() ? Json() : Json(server.server)},
                           {"source", entry.source ? Json(mcp::displayText(*entry.source)) : Json()},
                           {"disabled", entry.isDisabled},
                           {"obstacle", entry.obstacle.isEmpty() ? Json() : Json(entry.obstacle)}});
    }
    return {{"client", found.file.client->id},
            {"name", found.file.client->name},
            {"file", found.file.path},
            {"tracked_by_git", found.isTrackedByGit},
            {"problem", found.problem ? Json(found.problem->message) : Json()},
            {"servers", servers}};
}

void printListing(const clients::FoundFile& found) {
    printText(visibleText(found.file.client->name + "  " + found.file.path) +
              (found.isTrackedByGit ? "  (tracked by git)" : ""));
    std::vector<QStringList> rows;
    for (const clients::FoundServer& server : found.servers) {
        const clients::Entry& entry = server.entry;
        const bool showsSource = entry.obstacle.isEmpty() && entry.source;
        rows.push_back({"  " + entry.name, clients::nameOf(server.status),
                        showsSource ? mcp::displayText(*entry.source) : entry.obstacle});
    }
    if (rows.empty() && !found.problem) {
        rows.push_back({"  (no servers)"});
    }
    printTable(rows);
    if (found.problem) {
        printDiagnostic(found.problem->message);
    }
}

Result<ExitCode> runClientsList(const Invocation& invocation) {
    return surveyClients(invocation).map([&](const ClientSurvey& survey) {
        if (invocation.has("json")) {
            Json files = Json::array();
            std::ranges::transform(survey.files, std::back_inserter(files), listingOf);
            printLine(prettyJson({{"clients", files}}));
        } else if (survey.files.empty()) {
            printDiagnostic("No client config was found. Name one with --file, or a project with --project.");
        } else {
            std::ranges::for_each(survey.files, printListing);
        }
        const bool missesChosen = std::ranges::any_of(survey.files, [&](const clients::FoundFile& found) {
            return found.problem && found.servers.empty() && survey.chosenPaths.contains(found.file.path);
        });
        return missesChosen ? ExitCode::Finding : ExitCode::Success;
    });
}

const CommandRegistration clientsListCommand([] {
    return clientsCommand("list", "List the servers in MCP clients' configs",
                          QCommandLineOption("json", "Print JSON."), runClientsList);
});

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
    const auto changes = (isDryRun ? clients::preview : clients::perform)(action, survey.setting, found, {});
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
    return clientsCommand("protect", "Route clients' servers through the gateway", dryRunOption(),
                          std::bind_front(changeClients, clients::Action::Protect));
});

const CommandRegistration clientsRestoreCommand([] {
    return clientsCommand("restore", "Put clients' original entries back", dryRunOption(),
                          std::bind_front(changeClients, clients::Action::Restore));
});

} // namespace

} // namespace toolsluice::cli

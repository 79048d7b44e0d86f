#include "app/cli/client_hooks.h"
#include "app/cli/command.h"
#include "app/cli/output.h"
#include "app/cli/source.h"
#include "core/base/text.h"
#include "core/clients/config_file.h"
#include "core/clients/protect.h"
#include "core/clients/survey.h"
#include "core/json/json.h"
#include "core/store/secrets/server_secrets.h"

#include <QDir>

#include <algorithm>

namespace toolsluice::cli {

namespace {

struct ClientSurvey {
    clients::Setting setting;
    std::vector<clients::FoundFile> files;
    /// Given on the command line.
    QStringList chosenPaths;
    HookChoice hooks;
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
    survey.setting.places.workingFolder = QDir::currentPath();
    survey.files = clients::survey(survey.setting, *config);
    if (invocation.has("file")) {
        survey.hooks.files = survey.chosenPaths;
        for (const clients::FoundHook& hook : chosenHooks(survey.setting, survey.hooks)) {
            // It was chosen for its hook, so it need not list servers.
            std::erase_if(survey.files, [&](const clients::FoundFile& found) {
                return found.file.client == &clients::otherClient() && found.servers.empty() &&
                       found.file.path == hook.path;
            });
        }
        std::erase_if(survey.files, [&](const clients::FoundFile& found) {
            return !survey.chosenPaths.contains(found.file.path) &&
                   !survey.chosenPaths.contains(found.file.projectFolder);
        });
    }
    if (invocation.operands.isEmpty()) {
        return survey;
    }
    return clients::findClient(invocation.operands.first()).map([&](const clients::Client* client) {
        survey.hooks.client = client;
        std::erase_if(survey.files,
                      [&](const clients::FoundFile& found) { return !found.file.isReadBy(client); });
        return survey;
    });
}

QString linesOfClientIds() {
    constexpr qsizetype width = 90;
    QStringList lines;
    for (const clients::Client& client : clients::knownClients()) {
        if (lines.isEmpty() || lines.last().size() + client.id.size() > width) {
            lines << " ";
        }
        lines.last() += ' ' + client.id + ',';
    }
    return lines.join('\n').chopped(1);
}

Command clientsCommand(const QString& verb, const QString& summary, const QList<QCommandLineOption>& flags,
                       const std::function<Result<ExitCode>(const Invocation&)>& run) {
    QString usage;
    for (const QCommandLineOption& flag : flags) {
        usage += QString("[--%1] ").arg(flag.names().first());
    }
    return {.name = "clients " + verb,
            .usage = usage + "[--project DIR]... [--file FILE]... [CLIENT]",
            .summary = summary,
            .details = "It looks where the clients look, also in this folder and in the projects that they "
                       "list. No local\nserver is started. CLIENT is one of:\n" +
                       linesOfClientIds(),
            .options = flags +
                       QList<QCommandLineOption>{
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
                           {"project", entry.projectFolder.isEmpty() ? Json() : Json(entry.projectFolder)},
                           {"status", clients::nameOf(server.status)},
                           {"protected", server.status == clients::Status::Protected},
                           {"server", server.server.isEmpty() ? Json() : Json(server.server)},
                           {"source", entry.source ? Json(mcp::displayText(*entry.source)) : Json()},
                           {"disabled", entry.isDisabled},
                           {"obstacle", entry.obstacle.isEmpty() ? Json() : Json(entry.obstacle)},
                           {"warning", server.warning.isEmpty() ? Json() : Json(server.warning)}});
    }
    return {{"client", found.file.client->id},
            {"name", found.file.client->name},
            {"file", found.file.path},
            {"tracked_by_git", found.isTrackedByGit},
            {"problem", found.problem ? Json(found.problem->message) : Json()},
            {"warning", found.warning.isEmpty() ? Json() : Json(found.warning)},
            {"servers", servers}};
}

void printListing(const clients::FoundFile& found) {
    printText(visibleText(found.file.client->name + "  " + found.file.path) +
              (found.isTrackedByGit ? "  (tracked by git)" : ""));
    std::vector<QStringList> rows;
    for (const clients::FoundServer& server : found.servers) {
        const clients::Entry& entry = server.entry;
        const bool showsSource = entry.obstacle.isEmpty() && entry.source;
        rows.push_back({"  " + clients::titleOf(entry), clients::nameOf(server.status),
                        (entry.isDisabled ? "(switched off) " : "") +
                            (showsSource ? mcp::displayText(*entry.source) : entry.obstacle)});
        if (!server.warning.isEmpty()) {
            rows.push_back({"", "", server.warning});
        }
    }
    if (rows.empty() && !found.problem) {
        rows.push_back({"  (no servers)"});
    }
    printTable(rows);
    if (found.problem) {
        printDiagnostic(found.problem->message);
    }
    if (!found.warning.isEmpty()) {
        printDiagnostic(found.warning);
    }
}

Result<ExitCode> runClientsList(const Invocation& invocation) {
    return surveyClients(invocation).map([&](const ClientSurvey& survey) {
        const std::vector<clients::FoundHook> hooks = chosenHooks(survey.setting, survey.hooks);
        if (invocation.has("json")) {
            Json files = Json::array();
            std::ranges::transform(survey.files, std::back_inserter(files), listingOf);
            printJson(prettyJson({{"clients", files}, {"hooks", hookListingOf(hooks)}}));
        } else if (survey.files.empty()) {
            printDiagnostic("No client config was found. Name one with --file, or a project with --project.");
            printHookListing(hooks);
        } else {
            std::ranges::for_each(survey.files, printListing);
            printHookListing(hooks);
        }
        const bool missesChosen = std::ranges::any_of(survey.files, [&](const clients::FoundFile& found) {
            return found.problem && found.servers.empty() && survey.chosenPaths.contains(found.file.path);
        });
        return missesChosen ? ExitCode::Finding : ExitCode::Success;
    });
}

const CommandRegistration clientsListCommand([] {
    return clientsCommand("list", "List the servers in MCP clients' configs, and their hooks",
                          {QCommandLineOption("json", "Print JSON.")}, runClientsList);
});

/// What a command has done so far.
struct Tally {
    /// The server of each changed entry.
    QStringList changed;
    int changedHooks = 0;
    int failed = 0;

    bool hasChanges() const { return !changed.isEmpty() || changedHooks > 0; }
};

/// The files that the action has work in and may change. Says why of the others.
std::vector<clients::FoundFile> filesToChange(clients::Action action, const ClientSurvey& survey,
                                              Tally& tally) {
    std::vector<clients::FoundFile> files;
    for (const clients::FoundFile& found : survey.files) {
        const bool hasWork = std::ranges::any_of(found.servers, std::bind_front(clients::applies, action));
        if (found.problem && (hasWork || found.servers.empty())) {
            printDiagnostic(found.problem->message);
            ++tally.failed;
        } else if (action == clients::Action::Protect && hasWork && found.isTrackedByGit &&
                   !survey.chosenPaths.contains(found.file.path)) {
            printDiagnostic(QString("Skipped %1, which git tracks. To choose it, pass it with --file.")
                                .arg(found.file.path));
        } else if (hasWork) {
            files.push_back(found);
        }
    }
    return files;
}

void reportChange(const QString& verb, const clients::EntryChange& change, const QString& path,
                  Tally& tally) {
    const QString place = QString("%1 in %2").arg(clients::titleOf(change.server.entry), path);
    if (change.needsSignIn) {
        printDiagnostic(
            QString("%1 needs a sign-in. Run 'toolsluice server login %2', then protect it again.")
                .arg(change.server.entry.name, change.server.server));
    } else if (change.problem) {
        printDiagnostic(place + ": " + change.problem->message);
    } else if (!change.shadowing.isEmpty()) {
        printDiagnostic(QString("Wrapped %1, but it is not protected. %2").arg(place, change.shadowing));
    } else {
        printText(visibleText(verb + ' ' + place));
    }
    if (!change.problem && !change.whyUnchecked.isEmpty()) {
        printDiagnostic(QString("It was not checked that %1 connects. %2")
                            .arg(change.server.entry.name, change.whyUnchecked));
    }
    if (!change.problem) {
        tally.changed << change.server.server;
    }
    tally.failed += change.problem || !change.shadowing.isEmpty() ? 1 : 0;
}

void reportOutcome(clients::Action action, const store::Home& home, const clients::FileOutcome& outcome,
                   bool isDryRun, Tally& tally) {
    if (!outcome.changes) {
        printDiagnostic(outcome.changes.error().message);
        ++tally.failed;
        return;
    }
    const bool protects = action == clients::Action::Protect;
    const QString verb =
        isDryRun ? (protects ? "Would protect" : "Would restore") : (protects ? "Protected" : "Restored");
    const qsizetype changedBefore = tally.changed.size();
    for (const clients::EntryChange& change : *outcome.changes) {
        reportChange(verb, change, outcome.file.path, tally);
        if (isDryRun && !change.problem) {
            printPrefixed("- ", change.before);
            printPrefixed("+ ", change.after);
        }
    }
    if (tally.changed.size() > changedBefore && !isDryRun) {
        printText(visibleText(
            QString("  %1 The backup is in %2.")
                .arg(outcome.file.client->afterEdit, clients::backupFolder(home, outcome.file.path))));
    }
}

/// `clients protect` must not let the user think that all is protected.
void noteWhatStaysOpen(const ClientSurvey& survey) {
    const bool hadShadowed = std::ranges::any_of(survey.files, [](const clients::FoundFile& file) {
        return std::ranges::count(file.servers, clients::Status::Shadowed, &clients::FoundServer::status) > 0;
    });
    const auto after = hadShadowed
                           ? clients::survey(survey.setting,
                                             store::readConfig(survey.setting.home).value_or(store::Config()))
                           : std::vector<clients::FoundFile>();
    for (const clients::FoundFile& before : survey.files) {
        if (!before.warning.isEmpty()) {
            printDiagnostic(before.warning);
        }
        for (const clients::FoundServer& server : before.servers) {
            const QString place = QString("%1 in %2").arg(clients::titleOf(server.entry), before.file.path);
            if (server.status == clients::Status::Unsupported && !before.file.isSwitchedOff) {
                printDiagnostic(QString("Skipped %1. %2").arg(place, server.entry.obstacle));
            } else if (server.status == clients::Status::Shadowed) {
                if (const clients::FoundServer* now =
                        clients::findEntry(after, before.file.path, server.entry.path);
                    now != nullptr && now->status == clients::Status::Shadowed) {
                    printDiagnostic(
                        QString("%1 is wrapped, but not protected. %2").arg(place, now->entry.obstacle));
                }
            }
        }
    }
}

void noteAfterProtecting(const ClientSurvey& survey, const Tally& tally, bool isDryRun) {
    if (const auto notice = store::serverSecretsNotice(survey.setting.home, tally.changed);
        notice && !isDryRun) {
        printDiagnostic(*notice);
    }
    noteWhatStaysOpen(survey);
    if (const auto warning = clients::buildFolderWarning(survey.setting.program);
        warning && tally.hasChanges()) {
        printDiagnostic(*warning);
    }
}

Result<ExitCode> changeClients(clients::Action action, const Invocation& invocation) {
    if (invocation.has("built-in") && !invocation.operands.isEmpty()) {
        if (const auto client = clients::findClientWithHook(invocation.operands.first()); !client) {
            return failure(client.error());
        }
    }
    return surveyClients(invocation).map([&](const ClientSurvey& survey) {
        const clients::Setting& setting = survey.setting;
        const bool isDryRun = invocation.has("dry-run");
        Tally tally;
        const std::vector<clients::FoundFile> files = filesToChange(action, survey, tally);
        for (const clients::FileOutcome& outcome :
             (isDryRun ? clients::preview : clients::performAndCheck)(action, setting, files, {})) {
            reportOutcome(action, setting.home, outcome, isDryRun, tally);
        }
        if (action == clients::Action::Restore || invocation.has("built-in")) {
            const HookTally hooks = changeHooks(action, setting, survey.hooks, isDryRun);
            tally.changedHooks = hooks.changed;
            tally.failed += hooks.failed;
        }
        if (action == clients::Action::Protect) {
            noteAfterProtecting(survey, tally, isDryRun);
        }
        if (!tally.hasChanges() && tally.failed == 0) {
            printText("Nothing to change.");
        }
        return tally.failed > 0 ? ExitCode::Finding : ExitCode::Success;
    });
}

QCommandLineOption dryRunOption() {
    return QCommandLineOption("dry-run", "Show the changes and make none.");
}

const CommandRegistration clientsProtectCommand([] {
    return clientsCommand(
        "protect", "Route clients' servers through the gateway",
        {QCommandLineOption("built-in", "Also install the hook that judges a client's own tools."),
         dryRunOption()},
        std::bind_front(changeClients, clients::Action::Protect));
});

const CommandRegistration clientsRestoreCommand([] {
    return clientsCommand("restore", "Put clients' original entries back, and take hooks out",
                          {dryRunOption()}, std::bind_front(changeClients, clients::Action::Restore));
});

} // namespace

} // namespace toolsluice::cli

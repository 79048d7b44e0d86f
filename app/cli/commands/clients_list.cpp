#include "app/cli/client_survey.h"
#include "app/cli/output.h"
#include "core/base/text.h"
#include "core/json/json.h"

#include <algorithm>

namespace toolsluice::cli {

namespace {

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
    Command command = clientsCommand("list", "List the servers in MCP clients' configs",
                                     QCommandLineOption("json", "Print JSON."));
    command.run = runClientsList;
    return command;
});

} // namespace

} // namespace toolsluice::cli

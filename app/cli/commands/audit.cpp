#include "core/audit/audit.h"

#include "app/cli/output.h"
#include "app/cli/severity_option.h"
#include "app/cli/source.h"
#include "core/base/text.h"
#include "core/json/json.h"

#include <QDir>

namespace toolsluice::cli {

namespace {

Result<audit::Report> takeReport(const store::Home& home) {
    store::Database database(home);
    return store::readConfig(home).and_then([&](const store::Config& config) {
        clients::Setting setting = clients::currentSetting(home, config);
        setting.places.workingFolder = QDir::currentPath();
        const auto files = clients::survey(setting, config);
        // With no server there is nothing to read, and so no reason to make a database.
        const bool hasServers = !config.servers.empty() || !config.unregistered.empty();
        return (hasServers ? store::readToolUse(database) : store::ToolUse())
            .and_then([&](const store::ToolUse& use) {
                return audit::audit(database, config, files, clients::surveyHooks(setting, config), use,
                                    systemTime());
            });
    });
}

void printFindingsJson(const audit::Report& report) {
    Json findings = Json::array();
    for (const audit::Finding& finding : report.findings) {
        findings.push_back({{"severity", risk::nameOf(finding.severity)},
                            {"subject", finding.subject},
                            {"text", finding.text}});
        if (!finding.fix.command.isEmpty()) {
            findings.back()["command"] = finding.fix.command;
        }
    }
    printJson(prettyJson(Json{{"findings", std::move(findings)}}));
}

void printFindings(const audit::Report& report) {
    std::vector<QStringList> rows{{"SEVERITY", "FINDING"}};
    for (const audit::Finding& finding : report.findings) {
        rows.push_back({risk::nameOf(finding.severity), finding.text});
        if (!finding.fix.command.isEmpty()) {
            rows.push_back({{}, "To fix it, run: " + finding.fix.command});
        }
    }
    if (report.findings.empty()) {
        printText(report.servers.empty() ? "No server was found, in Toolsluice or in a client's config."
                                         : "Nothing to fix in " + audit::summaryOf(report) + '.');
        return;
    }
    printTable(rows);
    printText('\n' + audit::summaryOf(report) + ". The app's Overview has a fix for each finding.");
}

Result<ExitCode> runAudit(const Invocation& invocation) {
    const auto threshold = failOnSeverity(invocation);
    const auto report = threshold.and_then([&](const auto&) { return takeReport(homeOf(invocation)); });
    if (!report) {
        return failure(report.error());
    }
    (invocation.has("json") ? printFindingsJson : printFindings)(*report);
    const bool fails =
        *threshold && !report->findings.empty() && report->findings.front().severity >= **threshold;
    return fails ? ExitCode::Finding : ExitCode::Success;
}

Command describeAudit() {
    return {.name = "audit",
            .usage = "[--json] [--fail-on SEVERITY]",
            .summary = "List what your clients and policies still leave open",
            .details = "High means that a call can do lasting harm unasked. No server is started: tools are "
                       "judged as they were last listed.",
            .options = {{"json", "Print JSON instead of a table."},
                        {"fail-on", "Exit 1 if a finding is at least this severe: low, medium or high.",
                         "SEVERITY"}},
            .run = runAudit};
}

const CommandRegistration auditRegistration(describeAudit);

} // namespace

} // namespace toolsluice::cli

#include "app/cli/listed_tools.h"
#include "app/cli/output.h"
#include "app/cli/severity_option.h"
#include "app/cli/source.h"
#include "core/base/text.h"
#include "core/json/json.h"
#include "core/platform/standard_streams.h"
#include "core/policy/eval/flows.h"
#include "core/policy/presets/badged_tool.h"
#include "core/policy/presets/conduct.h"
#include "core/risk/exposure.h"
#include "core/risk/poison.h"
#include "core/store/policies/layer_files.h"

#include <algorithm>

namespace toolsluice::cli {

namespace {

struct ScannedTool {
    QString name;
    risk::Assessment assessment;
    QStringList warnings;

    risk::Severity severity() const { return risk::severityOf(assessment.category); }
};

std::vector<ScannedTool> scanTools(const ListedTools& listed) {
    std::vector<ScannedTool> scanned;
    const policy::ToolReader reader(listed.tools);
    for (const Tool& tool : listed.tools) {
        const auto chosen = risk::chosenBadge(listed.overrides, tool.name);
        scanned.push_back({.name = tool.name, .assessment = reader.assess(tool, chosen)});
        for (const risk::PoisonWarning& warning : risk::findPoison(tool)) {
            scanned.back().warnings.append(warning.message);
        }
    }
    return scanned;
}

void printScanJson(const std::vector<ScannedTool>& scanned) {
    const auto list = [](const QStringList& texts) {
        return Json(std::vector<QString>(texts.begin(), texts.end()));
    };
    Json tools = Json::array();
    for (const ScannedTool& tool : scanned) {
        tools.push_back({{"name", tool.name},
                         {"category", nameOf(tool.assessment.category)},
                         {"severity", nameOf(tool.severity())},
                         {"reasons", list(tool.assessment.reasons)},
                         {"warnings", list(tool.warnings)}});
    }
    printJson(prettyJson(Json{{"tools", std::move(tools)}}));
}

QString inSeverityColour(const QString& text, risk::Severity severity) {
    static const bool usesColour = platform::isTerminal(platform::StandardStream::Output) &&
                                   qEnvironmentVariableIsEmpty("NO_COLOR") && qgetenv("TERM") != "dumb";
    constexpr std::array codes{"32", "33", "31", "1;31"};
    return usesColour ? QString("\x1b[%1m%2\x1b[0m").arg(codes.at(static_cast<std::size_t>(severity)), text)
                      : text;
}

void printScanTable(const std::vector<ScannedTool>& scanned) {
    constexpr qsizetype widestNameColumn = 48;
    qsizetype nameWidth = 4;
    for (const ScannedTool& tool : scanned) {
        nameWidth = std::max(nameWidth, std::min(visibleText(tool.name).size(), widestNameColumn));
    }
    const auto badge = [](const QString& category, const QString& severity) {
        return category.leftJustified(13) + severity.leftJustified(8);
    };
    const auto printRow = [&](const QString& name, const QString& badgeText, const QString& why) {
        printText(QStringList{name.leftJustified(nameWidth), badgeText, why}.join("  "));
    };
    printRow("TOOL", badge("CATEGORY", "SEVERITY"), "WHY");
    for (const ScannedTool& tool : scanned) {
        const QString text = badge(nameOf(tool.assessment.category), nameOf(tool.severity()));
        printRow(visibleText(tool.name), inSeverityColour(text, tool.severity()),
                 tool.assessment.reasons.first());
        for (const QString& warning : tool.warnings) {
            printText("  " + inSeverityColour("Warning:", risk::Severity::Critical) + ' ' + warning);
        }
    }
}

QString countOfTools(qsizetype count) {
    return count == 1 ? "1 tool" : QString("%1 tools").arg(count);
}

void printScanSummary(const std::vector<ScannedTool>& scanned) {
    QStringList counts;
    for (const risk::Category category : risk::categories) {
        const auto count = std::count_if(scanned.begin(), scanned.end(), [&](const ScannedTool& tool) {
            return tool.assessment.category == category;
        });
        if (count > 0) {
            counts.append(QString::number(count) + ' ' + nameOf(category));
        }
    }
    printText(QString("\n%1: %2.").arg(countOfTools(std::ssize(scanned)), counts.join(", ")));
}

/// For the server's own policy, and for each of its clients.
bool hasFlowsInForce(const Invocation& invocation) {
    const store::Home home = homeOf(invocation);
    const store::Config config = store::readConfig(home).value_or(store::Config());
    const QString server = invocation.value("server").value_or(QString());
    const auto holdFor = [&](const store::Grant& grant) {
        return grant.isRevoked ||
               policy::answerAfterUntrusted(store::readableLayersFor(home, config, server, grant.label)) !=
                   policy::Answer::Allow;
    };
    return holdFor({}) && std::ranges::all_of(config.grantsOf(server), holdFor);
}

void printExposure(const Invocation& invocation, const std::vector<Tool>& tools,
                   const std::vector<ScannedTool>& scanned) {
    std::vector<risk::ToolFlows> flows;
    for (std::size_t at = 0; at < tools.size(); ++at) {
        flows.push_back(
            {tools[at].name, policy::dataFlowsOfTool(tools[at], scanned[at].assessment.category)});
    }
    if (const auto exposure = risk::findExposure(flows); exposure && !hasFlowsInForce(invocation)) {
        printText(exposure->message());
        printText(
            R"(For that, add "flows": {"after_untrusted": "ask"} to its policy, or to machine.json for every server.)");
    }
}

/// A poisoned definition fails at every threshold, whatever its badge.
ExitCode checkThreshold(const std::vector<ScannedTool>& scanned, risk::Severity threshold) {
    const auto count = std::count_if(scanned.begin(), scanned.end(), [&](const ScannedTool& tool) {
        return tool.severity() >= threshold || !tool.warnings.isEmpty();
    });
    if (count == 0) {
        return ExitCode::Success;
    }
    printDiagnostic(QString("Found %1 with a warning or a severity of at least %2.")
                        .arg(countOfTools(count), nameOf(threshold)));
    return ExitCode::Finding;
}

Result<ExitCode> runScan(const Invocation& invocation) {
    const auto threshold = failOnSeverity(invocation);
    const auto listed = threshold.and_then([&](const auto&) { return listTools(invocation); });
    if (!listed) {
        return failure(listed.error());
    }
    const std::vector<ScannedTool> scanned = scanTools(*listed);
    if (invocation.has("json")) {
        printScanJson(scanned);
    } else if (scanned.empty()) {
        printText("The server lists no tools.");
    } else {
        printScanTable(scanned);
        printScanSummary(scanned);
        printExposure(invocation, listed->tools, scanned);
    }
    return *threshold ? checkThreshold(scanned, **threshold) : ExitCode::Success;
}

Command describeScan() {
    const QList<QCommandLineOption> options{
        {"json", "Print JSON instead of a table."},
        {"fail-on",
         "Exit 1 if a tool has a warning, or is at least this severe: low, medium, high or critical.",
         "SEVERITY"},
    };
    return {.name = "scan",
            .usage = "[--json] [--fail-on SEVERITY] SOURCE",
            .summary = "List a server's tools and how risky each is",
            .details = "Badges come from each tool's definition. No tool is called.\n\n" +
                       sourceHelp(ToolsFile::Accepted),
            .options = options + sourceOptions(ToolsFile::Accepted),
            .takesServerCommand = true,
            .run = runScan};
}

const CommandRegistration scanRegistration(describeScan);

} // namespace

} // namespace toolsluice::cli

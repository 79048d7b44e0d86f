#include "app/cli/listed_tools.h"
#include "app/cli/output.h"
#include "app/cli/policy_input.h"
#include "app/cli/source.h"
#include "core/base/text.h"
#include "core/policy/lint/warnings.h"
#include "core/policy/presets/recommend.h"

namespace toolsluice::cli {

namespace {

Result<std::vector<policy::KnownTool>> toolsToValidateAgainst(const Invocation& invocation) {
    std::vector<policy::KnownTool> known;
    const auto isGiven = [&](const QCommandLineOption& option) {
        return invocation.has(option.names().first());
    };
    if (invocation.serverCommand.isEmpty() &&
        std::ranges::none_of(sourceOptions(ToolsFile::Accepted), isGiven)) {
        return known;
    }
    return listTools(invocation).map([&](const ListedTools& listed) {
        const std::vector<policy::BadgedTool> badged = policy::badgeTools(listed.tools, listed.overrides);
        known.reserve(badged.size());
        for (std::size_t at = 0; at < badged.size(); ++at) {
            known.push_back({badged[at].name, listed.tools[at].inputSchema,
                             risk::severityOf(badged[at].category) == risk::Severity::Critical});
        }
        return known;
    });
}

Result<ExitCode> runValidate(const Invocation& invocation) {
    const QString path = invocation.operands.first();
    const Result<QByteArray> bytes = readInput(path, policy::maxPolicyBytes);
    return withPolicy(path, bytes, [&](const policy::ReadPolicy& read) {
        printDiagnostics(path, "note", read.notes);
        return withSharedLayers(path, read.policy, [&](const policy::Layers&) {
            return toolsToValidateAgainst(invocation).map([&](const std::vector<policy::KnownTool>& tools) {
                const std::vector<policy::Warning> warnings = policy::findWarnings(read.policy, tools);
                const QString text = decodeTextFile(*bytes).value_or(QString());
                printDiagnostics(path, "warning", policy::locateWarnings(warnings, read.policy, text));
                const QString tally =
                    QString(", with %1 warning%2").arg(warnings.size()).arg(warnings.size() == 1 ? "" : "s");
                printText(visibleText(path) + " is a valid policy" + (warnings.empty() ? QString() : tally) +
                          '.');
                return ExitCode::Success;
            });
        });
    });
}

const CommandRegistration validateCommand([] {
    return Command{.name = "validate",
                   .usage = "POLICY [SOURCE]",
                   .summary = "Print a policy's errors and warnings",
                   .details =
                       "Each comes with its line, column and JSON Pointer. Exits 1 if there is an error.\n"
                       "With SOURCE, the rules are also held against the server's tools.\n\n" +
                       sourceHelp(ToolsFile::Accepted),
                   .options = sourceOptions(ToolsFile::Accepted),
                   .operands = {"POLICY"},
                   .takesServerCommand = true,
                   .run = runValidate};
});

} // namespace

} // namespace toolsluice::cli

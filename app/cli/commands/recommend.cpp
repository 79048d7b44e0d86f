#include "core/policy/presets/recommend.h"

#include "app/cli/listed_tools.h"
#include "app/cli/output.h"
#include "app/cli/source.h"
#include "core/policy/format/writer.h"

namespace toolsluice::cli {

namespace {

Result<ExitCode> printMachinePolicy(const Invocation& invocation) {
    if (invocation.has("preset") || namesSource(invocation)) {
        return failure("--machine is for every server, so it takes no SOURCE and no --preset.");
    }
    printJson(policy::writePolicy(policy::recommendedMachinePolicy()).trimmed());
    return ExitCode::Success;
}

Result<ExitCode> runRecommend(const Invocation& invocation) {
    if (invocation.has("machine")) {
        return printMachinePolicy(invocation);
    }
    const QString presetName = invocation.value("preset").value_or(nameOf(policy::Preset::Recommended));
    const auto preset = policy::parsePreset(presetName);
    if (!preset) {
        QStringList names;
        for (const policy::Preset each : policy::presets) {
            names.append(nameOf(each));
        }
        return failure(
            QString("There is no preset \"%1\". Choose one of: %2.").arg(presetName, names.join(", ")));
    }
    return listTools(invocation).map([&](const ListedTools& listed) {
        const auto badged = policy::badgeTools(listed.tools, listed.overrides);
        printJson(policy::writePolicy(policy::presetPolicy(*preset, badged)).trimmed());
        return ExitCode::Success;
    });
}

Command describeRecommend() {
    QString details = "For an MCP server, every preset denies the tools that it does not list. Presets:\n";
    for (const policy::Preset preset : policy::presets) {
        details += QString("  %1\n      %2\n").arg(nameOf(preset), summaryOf(preset));
    }
    return {.name = "recommend",
            .usage = "[--preset NAME] SOURCE | --machine",
            .summary = "Print a policy that fits a server's tools",
            .details = details + '\n' + sourceHelp(ToolsFile::Accepted),
            .options =
                QList<QCommandLineOption>{
                    {"preset", "Use this preset instead of the recommended one.", "NAME"},
                    {"machine", "Print a machine.json, whose rules hold for every server."}} +
                sourceOptions(ToolsFile::Accepted),
            .takesServerCommand = true,
            .run = runRecommend};
}

const CommandRegistration recommendRegistration(describeRecommend);

} // namespace

} // namespace toolsluice::cli

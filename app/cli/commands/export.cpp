#include "app/cli/listed_tools.h"
#include "app/cli/output.h"
#include "app/cli/policy_input.h"
#include "app/cli/source.h"
#include "core/policy/format/portable.h"
#include "core/policy/format/writer.h"

namespace toolsluice::cli {

namespace {

Result<ExitCode> printPortable(const Invocation& invocation, const policy::Layers& layers) {
    return knownServerOf(invocation, layers).map([&](const policy::KnownServer& server) {
        const policy::PortablePolicy portable =
            policy::makePortable(layers.own(), server.tools, {layers.all().begin(), layers.all().end() - 1});
        for (const policy::PortableChange& change : portable.changes) {
            printDiagnostic(
                QString("%1: %2: %3")
                    .arg(change.isLoosened ? "loosened" : "changed", change.pointer, change.message));
        }
        printJson(policy::writePolicy(portable.policy).trimmed());
        return ExitCode::Success;
    });
}

Result<ExitCode> runExport(const Invocation& invocation) {
    if (namesSource(invocation) && !invocation.has("portable")) {
        return failure("Only --portable takes a SOURCE.");
    }
    const QString path = invocation.operands.first();
    return withPolicy(path, [&](const policy::ReadPolicy& read) -> Result<ExitCode> {
        printDiagnostics(path, "note", read.notes);
        if (invocation.has("portable")) {
            return withSharedLayers(path, read.policy, [&](const policy::Layers& layers) {
                return printPortable(invocation, layers);
            });
        }
        if (const QStringList relative = policy::relativeExtendsOf(read.policy); !relative.isEmpty()) {
            printDiagnostic("note: /extends: Saved in another folder, the export will not find " +
                            relative.join(" or ") + ". Such a path starts at the policy's own folder.");
        }
        printJson(policy::writePolicy(read.policy).trimmed());
        return ExitCode::Success;
    });
}

const CommandRegistration exportCommand([] {
    return Command{.name = "export",
                   .usage = "[--portable] POLICY [SOURCE]",
                   .summary = "Print a policy in its normalised form",
                   .details =
                       "--portable denies each tool that a guardrail or flows may judge. With SOURCE, it\n"
                       "can tell which tools those are; without one, they are all. It drops the masking of\n"
                       "results, and reports that as loosened.\n\n" +
                       sourceHelp(ToolsFile::Accepted),
                   .options =
                       QList<QCommandLineOption>{
                           {"portable", "Use only the base language, and list each change on stderr."}} +
                       sourceOptions(ToolsFile::Accepted),
                   .operands = {"POLICY"},
                   .takesServerCommand = true,
                   .run = runExport};
});

} // namespace

} // namespace toolsluice::cli

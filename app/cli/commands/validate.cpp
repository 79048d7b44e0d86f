#include "app/cli/listed_tools.h"
#include "app/cli/output.h"
#include "app/cli/policy_input.h"
#include "app/cli/source.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/platform/paths.h"
#include "core/policy/lint/warnings.h"
#include "core/sandbox/files/gaps.h"

namespace toolsluice::cli {

namespace {

/// Returns how many there are.
std::size_t printWarnings(const QString& path, const QByteArray& bytes, const policy::Policy& policy,
                          const policy::KnownServer& server) {
    const std::vector<policy::Warning> warnings = policy::findWarnings(policy, server);
    const QString text = decodeTextFile(bytes).value_or(QString());
    printDiagnostics(path, "warning", policy::locateWarnings(warnings, policy, text));
    return warnings.size();
}

/// A shared file may be written for several servers, so it is not held against this one's tools.
std::size_t printSharedWarnings(const policy::Layers& layers) {
    std::size_t count = 0;
    for (const policy::Layer& layer : layers.all()) {
        if (layer.kind == policy::LayerKind::Shared) {
            const QByteArray bytes = readFile(layer.path, policy::maxPolicyBytes).value_or(QByteArray());
            count += printWarnings(layer.path, bytes, layer.policy.policy(), {});
        }
    }
    return count;
}

/// They are of this machine's disk, with the working folder as the project, so they count as no warnings.
void printSandboxGaps(const QString& path, const QByteArray& bytes, const policy::Layers& layers) {
    if (!sandbox::hasSandbox(layers)) {
        return;
    }
    const sandbox::Confinement confinement{
        .layers = layers, .home = platform::homeFolder(), .project = projectHere()};
    const auto places = policy::locatePointers(decodeTextFile(bytes).value_or(QString()), {"/sandbox"});
    std::vector<policy::Diagnostic> notes;
    for (const QString& paragraph : sandbox::describe(sandbox::gapsOf(confinement))) {
        notes.push_back({places.front(), "/sandbox", paragraph});
    }
    printDiagnostics(path, "note", notes);
}

Result<ExitCode> runValidate(const Invocation& invocation) {
    const QString path = invocation.operands.first();
    const Result<QByteArray> bytes = readInput(path, policy::maxPolicyBytes);
    return withPolicy(path, bytes, [&](const policy::ReadPolicy& read) {
        printDiagnostics(path, "note", read.notes);
        return withSharedLayers(path, read.policy, [&](const policy::Layers& layers) {
            printSandboxGaps(path, *bytes, layers);
            return knownServerOf(invocation, layers).map([&](const policy::KnownServer& server) {
                std::size_t count = printWarnings(path, *bytes, read.policy, server);
                count += printSharedWarnings(layers);
                const QString tally = QString(", with %1 warning%2").arg(count).arg(count == 1 ? "" : "s");
                printText(visibleText(path) + " is a valid policy" + (count == 0 ? QString() : tally) + '.');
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

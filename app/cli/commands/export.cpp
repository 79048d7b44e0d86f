#include "app/cli/output.h"
#include "app/cli/policy_input.h"
#include "core/policy/format/portable.h"
#include "core/policy/format/writer.h"

namespace toolsluice::cli {

namespace {

policy::Policy portableWithReport(const policy::Policy& original) {
    policy::PortablePolicy portable = policy::makePortable(original);
    for (const policy::PortableChange& change : portable.changes) {
        printDiagnostic(QString("%1: %2: %3")
                            .arg(change.isLoosened ? "loosened" : "changed", change.pointer, change.message));
    }
    return std::move(portable.policy);
}

Result<ExitCode> runExport(const Invocation& invocation) {
    const QString path = invocation.operands.first();
    return withPolicy(path, [&](const policy::ReadPolicy& read) {
        printDiagnostics(path, "note", read.notes);
        const policy::Policy exported =
            invocation.has("portable") ? portableWithReport(read.policy) : read.policy;
        printLine(policy::writePolicy(exported).trimmed());
        return ExitCode::Success;
    });
}

const CommandRegistration exportCommand([] {
    return Command{.name = "export",
                   .usage = "[--portable] POLICY",
                   .summary = "Print a policy in its normalised form",
                   .options = {{"portable", "Use only the base language, and list each change on stderr."}},
                   .operands = {"POLICY"},
                   .run = runExport};
});

} // namespace

} // namespace toolsluice::cli

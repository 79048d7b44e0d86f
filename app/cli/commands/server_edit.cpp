#include "app/cli/output.h"
#include "app/cli/source.h"
#include "core/base/text.h"
#include "core/policy/compare/changes.h"
#include "core/store/policies/layer_files.h"
#include "core/store/policies/policy_files.h"

namespace toolsluice::cli {

namespace {

void printLoosenings(const std::optional<QString>& former, const QString& path) {
    for (const policy::PolicyChange& change :
         former ? changesBetween(store::loadToCompare(*former), store::loadToCompare(path))
                : policy::PolicyChanges()) {
        if (change.direction == policy::Direction::Looser) {
            printDiagnostic("looser: " + change.sentence);
        }
    }
}

Result<ExitCode> runServerEdit(const Invocation& invocation) {
    const QString& name = invocation.operands.first();
    const std::optional<QString> path = policyPathOf(invocation);
    if (!path) {
        return failure("Say what to change, as in 'toolsluice server edit NAME --policy FILE'.");
    }
    const store::Config before = store::readConfig(homeOf(invocation)).value_or(store::Config());
    const store::Server* server = before.findServer(name);
    return store::checkPolicyFile(*path)
        .and_then([&] { return store::assignPolicy(homeOf(invocation), name, *path); })
        .and_then([&] { return store::readConfig(homeOf(invocation)); })
        .map([&](const store::Config& config) {
            printText(QString("'%1' now uses the policy %2").arg(visibleText(name), visibleText(*path)));
            printLoosenings(server != nullptr ? server->policyPath : std::nullopt, *path);
            for (const store::Grant& grant : config.grantsOf(name)) {
                if (grant.policyPath && grant.policyPath != path && !grant.isRevoked) {
                    printDiagnostic(QString("The grant '%1' keeps its own policy, %2")
                                        .arg(grant.label, *grant.policyPath));
                }
            }
            return ExitCode::Success;
        });
}

const CommandRegistration serverEditCommand([] {
    return Command{
        .name = "server edit",
        .usage = "NAME --policy FILE",
        .summary = "Link a server to a policy file",
        .details = "The file stays where it is, such as in a team's repository, and an edit of it applies\n"
                   "to the next call. The server's former policy file is kept, and what the new one\n"
                   "lets through beyond it is listed on stderr.",
        .options = {{"policy", "Use this policy file, where it is.", "FILE"}},
        .operands = {"NAME"},
        .run = runServerEdit};
});

} // namespace

} // namespace toolsluice::cli

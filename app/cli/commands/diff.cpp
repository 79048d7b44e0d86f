#include "app/cli/command.h"
#include "app/cli/output.h"
#include "app/cli/policy_input.h"
#include "core/base/text.h"
#include "core/json/json.h"
#include "core/policy/compare/changes.h"
#include "core/store/log/log_row.h"
#include "core/store/policies/layer_files.h"

namespace toolsluice::cli {

namespace {

ExitCode printChanges(const policy::PolicyChanges& changes, bool asJson) {
    Json list = Json::array();
    for (const policy::PolicyChange& change : changes) {
        if (asJson) {
            list.push_back({{"direction", nameOf(change.direction)}, {"text", change.sentence}});
        } else {
            printText(nameOf(change.direction).leftJustified(9) + visibleText(change.sentence));
        }
    }
    if (asJson) {
        printLine(store::asciiJsonLine({{"changes", list}}));
    } else if (changes.empty()) {
        printText("The policies are the same.");
    }
    return countLooser(changes) > 0 ? ExitCode::Finding : ExitCode::Success;
}

Result<ExitCode> runDiff(const Invocation& invocation) {
    if (invocation.operands.count("-") > 1) {
        return failure("Only one of OLD and NEW can be standard input.");
    }
    const bool areFiles = !invocation.operands.contains("-");
    std::vector<policy::Policy> policies;
    for (const QString& path : invocation.operands) {
        const Result<ExitCode> read = withPolicy(path, [&](const policy::ReadPolicy& valid) {
            policies.push_back(areFiles ? store::withExtendedPaths(valid.policy, path) : valid.policy);
            return ExitCode::Success;
        });
        // A script must not take an invalid policy for a looser one.
        if (read != ExitCode::Success) {
            return failure(read ? Error{path + " is not a valid policy."} : read.error());
        }
    }
    return printChanges(looserFirst(changesBetween(policies.front(), policies.back())),
                        invocation.has("json"));
}

const CommandRegistration diffCommand([] {
    return Command{.name = "diff",
                   .usage = "[--json] OLD NEW",
                   .summary = "List the changes between two policies, as looser, tighter or neutral",
                   .details =
                       "Exits 1 if any change is looser. One that cannot be ordered counts as looser.\n"
                       "The files that they extend are not read. Either policy can be - for stdin.",
                   .options = {{"json", "Print one JSON document."}},
                   .operands = {"OLD", "NEW"},
                   .run = runDiff};
});

} // namespace

} // namespace toolsluice::cli

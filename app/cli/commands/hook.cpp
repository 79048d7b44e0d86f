#include "app/cli/output.h"
#include "app/cli/policy_input.h"
#include "app/cli/source.h"
#include "core/fronts/hook/hook_front.h"
#include "core/mcp/wire/protocol.h"
#include "core/platform/client_process.h"
#include "core/platform/watchdog.h"

#include <QDir>

namespace toolsluice::cli {

namespace {

constexpr qsizetype shortHookInputBytes = qsizetype{32} * 1024;
constexpr std::chrono::seconds hookInputTime{5};
/// With the time for the input, this stays below the minute after which Qwen Code runs the call.
constexpr std::chrono::seconds hookAnswerTime = hook::longestHold + std::chrono::seconds(3);

Result<ExitCode> runHook(const Invocation& invocation) {
    platform::exitOnFatalSignals();
    const Result<const clients::Client*> client = clients::findClientWithHook(invocation.operands.first());
    if (!client) {
        return failure(client.error());
    }
    platform::exitAfter(hookInputTime, "toolsluice: The hook's input did not end within 5 seconds.\n");
    const Result<QByteArray> input = readInput("-", mcp::maxClientMessageBytes);
    platform::exitAfter(hookAnswerTime, "toolsluice: The call could not be judged in time.\n");
    // Compiling patterns to machine code takes longer than they then need for a short call.
    if (input && input->size() < shortHookInputBytes) {
        qputenv("QT_ENABLE_REGEXP_JIT", "0");
    }
    engine::Storage storage(homeOf(invocation));
    const hook::Caller caller{*client, QProcessEnvironment::systemEnvironment(), QDir::currentPath(),
                              platform::clientProcess()};
    return hook::answerEvent(storage, caller, input).map([](const hook::Answer& answer) {
        std::ranges::for_each(answer.alerts, printDiagnostic);
        if (!answer.output.isEmpty()) {
            printJson(answer.output);
        }
        return ExitCode::Success;
    });
}

const CommandRegistration hookCommand([] {
    return Command{.name = "hook",
                   .usage = "CLIENT",
                   .summary = "Judge one call of a client's own tools, from the event on stdin",
                   .details = "A client runs this before each tool call; 'toolsluice clients protect "
                              "--built-in' sets that up.\n"
                              "The policy is that of the server CLIENT-built-in. A denial is printed in the "
                              "client's own form.\n"
                              "A call that cannot be judged exits 2, which blocks it. CLIENT is one of:\n  " +
                              clients::idsOfClientsWithHook().join(", "),
                   .operands = {"CLIENT"},
                   .run = runHook};
});

} // namespace

} // namespace toolsluice::cli

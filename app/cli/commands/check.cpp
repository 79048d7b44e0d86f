#include "app/cli/output.h"
#include "app/cli/policy_input.h"
#include "core/base/text.h"
#include "core/json/json.h"
#include "core/policy/eval/call_line.h"
#include "core/store/config/home.h"
#include "core/store/config/local_environment.h"

namespace toolsluice::cli {

namespace {

void printCheckedDecision(const policy::Decision& decision) {
    const bool isAllowed = decision.verdict == policy::Verdict::Allow;
    printJson(compactJson({{"decision", nameOf(decision.verdict)},
                           {"rule", isAllowed ? Json() : Json(decision.rule)},
                           {"message", isAllowed ? Json() : Json(decision.message)}}));
}

QString verdictAndRule(policy::Verdict verdict, const QString& rule) {
    return rule.isEmpty() ? nameOf(verdict) : nameOf(verdict) + " by " + rule;
}

Result<QString> readCallsText(const QString& path) {
    constexpr qint64 maxBytes = qint64{1} << 30;
    const Result<QByteArray> bytes = readInput(path, maxBytes);
    if (!bytes) {
        return failure(bytes.error());
    }
    Result<QString> text = decodeTextFile(*bytes);
    if (!text) {
        return failure(QString("Cannot read %1: %2.").arg(path, text.error().message));
    }
    return text->replace("\r\n", "\n").replace('\r', '\n');
}

/// The log's rows for other methods say `"tool": null`. A line without the key is likely a mistake.
void noteMissingTool(QStringView line, const QString& place) {
    if (const Result<Json> object = parseJson(line.trimmed().toUtf8());
        object && findMember(*object, "tool") == nullptr) {
        printDiagnostic(place + R"(Skipped, since it has no "tool".)");
    }
}

Result<ExitCode> checkCalls(const policy::Layers& layers, const QString& path) {
    const Result<QString> text = readCallsText(path);
    if (!text) {
        return failure(text.error());
    }
    if (QStringView(*text).trimmed().isEmpty()) {
        printDiagnostic(path + " is empty, so no call was checked.");
    }
    const effects::Environment here = store::localEnvironment({});
    policy::DryRun dryRun(layers, {.syntax = here.syntax, .home = here.home});
    ExitCode exitCode = ExitCode::Success;
    qsizetype lineNumber = 0;
    for (const QStringView line : QStringView(*text).split('\n')) {
        const QString place = path + ':' + QString::number(++lineNumber) + ": ";
        const auto read = policy::readCallLine(line);
        if (!read) {
            return failure(place + read.error().message);
        }
        std::optional<policy::CallLine> call = *read;
        if (!call) {
            noteMissingTool(line, place);
            continue;
        }
        if (!call->cwd.isEmpty() && !effects::isAbsolute(effects::withPortableStart(call->cwd))) {
            call->cwd = store::absolutePath(call->cwd);
        }
        const policy::Decision decision = dryRun.judge(*call);
        printCheckedDecision(decision);
        if (const auto& expected = call->expectation; expected && !expected->isMetBy(decision)) {
            printDiagnostic(place +
                            QString("%1: expected %2, but got %3.")
                                .arg(call->tool,
                                     verdictAndRule(expected->verdict, expected->rule.value_or(QString())),
                                     verdictAndRule(decision.verdict, decision.rule)));
            exitCode = ExitCode::Finding;
        }
    }
    return exitCode;
}

Result<ExitCode> runCheck(const Invocation& invocation) {
    if (invocation.operands.count("-") > 1) {
        return failure("Only one of POLICY and CALLS can come from standard input.");
    }
    return withPolicy(invocation.operands.first(), [&](const policy::ReadPolicy& read) {
        return withSharedLayers(invocation.operands.first(), read.policy, [&](const policy::Layers& layers) {
            return checkCalls(layers, invocation.operands.last());
        });
    });
}

const CommandRegistration checkCommand([] {
    return Command{.name = "check",
                   .usage = "POLICY CALLS",
                   .summary = "Judge a file of calls against a policy, offline",
                   .details =
                       "CALLS is JSON Lines, or - for stdin. Only \"tool\" is required:\n"
                       R"(  {"tool": "run", "arguments": {}, "at": 0, "grant": "a", "session": "1",)"
                       "\n"
                       R"(   "cwd": "/srv/app", "expect": "deny", "rule": "/default"})"
                       "\nThe output of 'toolsluice log --json --server NAME' is valid input.\n"
                       "It follows \"extends\", but reads no symbolic link, machine.json or managed policy.\n"
                       "Prints one decision for each call. Exits 1 if an expectation fails.",
                   .operands = {"POLICY", "CALLS"},
                   .run = runCheck};
});

} // namespace

} // namespace toolsluice::cli

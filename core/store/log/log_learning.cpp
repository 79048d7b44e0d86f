#include "core/store/log/log_learning.h"

#include "core/detect/masking.h"
#include "core/json/json.h"
#include "core/store/policies/policy_files.h"

namespace toolsluice::store {

namespace {

constexpr int maxReplayedRows = 2000;
constexpr int maxObservedRows = 20'000;

/// The latest calls that match and that a policy judged, oldest first.
Result<std::vector<LogRow>> judgedCalls(Database& database, const LogFilter& filter, int maxRows) {
    return readLog(database, filter, LogOrder::NewestFirst, maxRows).map([](std::vector<LogRow> rows) {
        std::erase_if(rows, [](const LogRow& row) {
            return row.tool.isEmpty() || row.policyPath.isEmpty() || detect::isMaskedText(row.tool);
        });
        std::ranges::reverse(rows);
        return rows;
    });
}

bool isByBuiltInRule(const LogRow& row) {
    return !row.rule.isEmpty() && !row.rule.startsWith('/');
}

bool wasApproved(const LogRow& row) {
    return row.approval == Approval::Approved || row.approval == Approval::ApprovedEarlier;
}

} // namespace

policy::CallLine callLineOf(const LogRow& row) {
    const Result<Json> arguments = parseJson(row.arguments);
    return {.tool = row.tool,
            .arguments = SharedJson(arguments.value_or(Json::object())),
            .at = row.time,
            .caller = {row.grant, row.session},
            .redacted = arguments ? row.redacted : QStringList{""},
            .cwd = row.project};
}

Result<> checkAmendable(const LogRow& row) {
    if (isByBuiltInRule(row) || row.policyPath.isEmpty()) {
        return failure("A built-in rule decided this, so no edit of the policy can change it.");
    }
    if (row.tool.isEmpty()) {
        return failure("This is not a tool call. Resources and prompts are allowed or denied as a whole.");
    }
    if (detect::isMaskedText(row.tool)) {
        return failure("The tool's name was masked or cut in the log, so no rule can be made from it.");
    }
    return {};
}

policy::Verdict policyVerdict(const LogRow& row) {
    const bool wasAsked = row.rule.contains("/ask_") && row.approval != Approval::None;
    return row.unenforcedVerdict.value_or(wasAsked ? policy::Verdict::Ask : row.verdict);
}

QByteArray toCheckCase(const LogRow& row) {
    Json line{{"tool", row.tool}, {"arguments", **callLineOf(row).arguments}};
    if (!row.redacted.isEmpty()) {
        line["redacted"] = row.redacted;
    }
    // `check` knows no built-in rule, and one call alone fills no limit.
    if (!isByBuiltInRule(row) && !row.rule.contains("/limits/")) {
        line["expect"] = policy::nameOf(policyVerdict(row));
        line["rule"] = row.rule.isEmpty() ? Json() : Json(row.rule);
    }
    return asciiJsonLine(line);
}

Result<LogReplay> replayLog(Database& database, const QString& server, const QString& path,
                            const policy::Policy& draft) {
    Result<std::vector<LogRow>> rows = judgedCalls(database, {.server = server}, maxReplayedRows);
    if (!rows) {
        return failure(rows.error());
    }
    std::erase_if(*rows, [&](const LogRow& row) {
        return row.policyPath != path || (row.isBlocked() && isByBuiltInRule(row));
    });
    std::vector<policy::PastCall> calls;
    calls.reserve(rows->size());
    for (const LogRow& row : *rows) {
        calls.push_back({callLineOf(row), policyVerdict(row)});
    }
    LogReplay replayed{std::ssize(calls), {}};
    for (policy::ChangedDecision& change :
         policy::replay(loadPolicy(path).value_or(policy::Policy()), draft, calls)) {
        replayed.changes.push_back({rows->at(change.index), change.before, std::move(change.after)});
    }
    std::ranges::reverse(replayed.changes);
    return replayed;
}

Result<policy::Proposal> proposeFromLog(Database& database, const QString& server, const QString& grant,
                                        const policy::Policy& current) {
    const LogFilter observed{
        .result = ResultFilter::Allowed, .server = server, .grant = grant, .isObservedOnly = true};
    const Result<std::vector<LogRow>> rows = judgedCalls(database, observed, maxObservedRows);
    if (!rows) {
        return failure(rows.error());
    }
    if (rows->empty()) {
        return failure(
            QString("No call of “%1” to %2 has been observed. Let the agent work while observe mode "
                    "is on, then try again.")
                .arg(grant, server));
    }
    std::vector<policy::CallLine> calls;
    calls.reserve(rows->size());
    QSet<QString> askingTools;
    for (const LogRow& row : *rows) {
        calls.push_back(callLineOf(row));
        if (wasApproved(row)) {
            askingTools.insert(row.tool);
        }
    }
    return policy::propose(current, calls, askingTools);
}

} // namespace toolsluice::store

#include "core/policy/eval/call_line.h"
#include "tests/core/policy/policy_text.h"
#include "tests/support/registry.h"

namespace toolsluice::test {

using namespace policy;
using namespace std::chrono_literals;

class EvaluateTest : public QObject {
    Q_OBJECT

    static QByteArray spendLimit(const QByteArray& max) {
        return "{'counter': 'c', 'window': 60, 'max': " + max + ", 'increment_from': 'args.n'}";
    }

    static Decision spend(DryRun& dryRun, const QByteArray& amount, Duration at = {}) {
        return dryRun.judge(
            {.tool = "t", .arguments = SharedJson(json("{\"n\": " + amount + '}')), .at = Instant(at)});
    }

private slots:
    void saysWhatToChange() {
        const Policy commands =
            policyForTool("'require': [" + ruleText("c.*", "command_in", "['ls', 'git status']") + "]");
        const Decision refused = callTool(commands, "{'c': ['ls', 'rm a']}");
        QCOMPARE(refused.message, "Blocked by policy: each item of c must run one of ls, git status. "
                                  "Do not retry it unchanged.");
        QCOMPARE(refused.argument, "/c/1");
        VERIFY_CONTAINS(callTool(commands, "{'c': 'ls'}").message, "c must be an array");
        VERIFY_CONTAINS(
            callTool(policyForTool("'deny_if': [" + ruleText("n", "gt", "5") + "]"), "{'n': '9'}").message,
            "n must be a number");
        QCOMPARE(
            callTool(policyForTool("'deny_if': [{'conditions': [], 'on_deny': ' No %1. '}]"), "{}").message,
            " No %1. ");
    }

    void takesEachStepForTheToolAndThenForAllTools() {
        const QByteArray never = "[" + ruleText("x", "exists", "true") + "]";
        Policy both = policyFrom(documentWith(
            "'all_tools': {'require': " + never + ", 'ask_unless': " + never +
            "}, 'tools': {'t': {'deny_if': [{'conditions': []}], 'ask_if': [{'conditions': []}]}}"));
        QCOMPARE(callTool(both, "{}").rule, "/all_tools/require/0");
        both.allTools.rules(RuleKind::Require).clear();
        QCOMPARE(callTool(both, "{}", {.isApproved = true}).rule, "/tools/t/deny_if/0");
        both.tools.front().checks.rules(RuleKind::DenyIf).clear();
        QCOMPARE(callTool(both, "{}").rule, "/all_tools/ask_unless/0");
        QCOMPARE(callTool(both, "{}", {.approvedRules = {"/all_tools/ask_unless/0"}}).rule,
                 "/tools/t/ask_if/0");
        QCOMPARE(callTool(both, "{}", {.isApproved = true}).verdict, Verdict::Allow);
        both.tools.clear();
        QCOMPARE(callTool(both, "{}").rule, "/default");
    }

    void failsClosedOnADraftWithABadPattern() {
        Policy draft = policyForTool("'deny_if': [" + ruleText("x", "regex", "'a'") + "]");
        draft.tools.front().checks.rules(RuleKind::DenyIf).front().conditions.front().value =
            SharedJson(Json("("));
        QCOMPARE(callTool(draft, "{'x': 'b'}").verdict, Verdict::Deny);
    }

    void isUnknownOnlyIfARedactedValueDecides() {
        const Policy two =
            policyForTool("'require': [" + ruleText("key", "exists", "true") + "], 'deny_if': [" +
                          ruleText("a.**", "eq", "'x'") + ", " + ruleText("n", "gt", "5") + "]");
        const auto verdict = [&](const QByteArray& arguments, const QString& redacted) {
            return callTool(two, arguments, {.redacted = {redacted}}).verdict;
        };
        QCOMPARE(verdict("{'key': '?', 'a': ['y']}", "/key"), Verdict::Allow);
        QCOMPARE(verdict("{'key': 1, 'a': ['?']}", "/a/0"), Verdict::Unknown);
        QCOMPARE(verdict("{'key': 1, 'a': '?'}", "/a"), Verdict::Unknown);
        QCOMPARE(verdict("{'key': 1, 'a': ['?', 'x']}", "/a/0"), Verdict::Deny);
        QCOMPARE(verdict("{'key': 1, 'a': ['?'], 'n': 6}", "/a/0"), Verdict::Deny);
        QCOMPARE(verdict("{}", ""), Verdict::Unknown);
    }

    void sumsExactly() {
        DryRun dryRun(policyForTool("'limits': [" + spendLimit("0.3000009") + "]"));
        QCOMPARE(spend(dryRun, "0.1").verdict, Verdict::Allow);
        QCOMPARE(spend(dryRun, "0.2").verdict, Verdict::Allow);
        QCOMPARE(spend(dryRun, "0").verdict, Verdict::Allow);
        QCOMPARE(spend(dryRun, "1e-300").verdict, Verdict::Deny);
    }

    void doesNotOverflow() {
        DryRun dryRun(policyForTool("'limits': [" + spendLimit("1e18") + "]"));
        QCOMPARE(spend(dryRun, "999999999999999999").verdict, Verdict::Allow);
        for (const char* amount : {"2", "9223372036854775807", "18446744073709551615", "1e308"}) {
            QCOMPARE(spend(dryRun, amount).verdict, Verdict::Deny);
        }
        QCOMPARE(spend(dryRun, "1").verdict, Verdict::Allow);
    }

    void saysWhenThereWillBeRoom() {
        DryRun dryRun(policyForTool("'limits': [" + spendLimit("10") + "]"));
        spend(dryRun, "4", 0s);
        spend(dryRun, "4", 10s);
        QCOMPARE(spend(dryRun, "6", 20s).retryAt, Instant(60s));
        VERIFY_CONTAINS(spend(dryRun, "7", 20s).message, "has only 2 left. Retry in 50 seconds.");
        QVERIFY(!spend(dryRun, "11", 20s).retryAt);
    }

    void chargesASharedTotalOnceAtTheHighestCost() {
        const Policy shared = policyForTool("'limits': [{'counter': 'c', 'window': 'minute', 'max': 4}, " +
                                            spendLimit("10") + "]");
        const MemoryTotals totals;
        const Decision allowed = callTool(shared, "{'n': 3}", {.totals = &totals});
        QCOMPARE(allowed.charges.size(), 1U);
        QCOMPARE(allowed.charges.front().cost.toString(), "3");
        QCOMPARE(callTool(shared, "{'n': 5}", {.totals = &totals}).rule, "/tools/t/limits/0");
        QCOMPARE(callTool(shared, "{'n': 1, 'N': 9}", {.totals = &totals}).rule, "/tools/t/limits/1");
        QCOMPARE(callTool(shared, "{'n': 1}", {.totals = &totals, .redacted = {"/n"}}).verdict,
                 Verdict::Unknown);
        QCOMPARE(callTool(shared, "{'n': 5}").verdict, Verdict::Allow);
    }

    void freesNothingWhenTheClockIsSetBack() {
        const Policy once = policyForTool("'rate_limit': '1/minute'");
        MemoryTotals totals;
        totals.charge(callTool(once, "{}", {.now = Instant(1h), .totals = &totals}).charges, Instant(1h));
        QCOMPARE(callTool(once, "{}", {.now = Instant(0s), .totals = &totals}).retryAt, Instant(61min));
    }
};

REGISTER_TEST(EvaluateTest)

} // namespace toolsluice::test

#include "evaluate_test.moc"

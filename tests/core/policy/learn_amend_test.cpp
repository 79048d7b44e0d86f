#include "core/policy/compare/changes.h"
#include "core/policy/explain/describe.h"
#include "core/policy/learn/amend.h"
#include "tests/core/policy/policy_text.h"
#include "tests/support/random_policy.h"
#include "tests/support/registry.h"

namespace toolsluice::test {

using policy::Verdict;

class LearnAmendTest : public QObject {
    Q_OBJECT

    static policy::CallLine callWith(const QByteArray& arguments, const QStringList& redacted = {}) {
        return {.tool = "t", .arguments = SharedJson(json(requoted(arguments))), .redacted = redacted};
    }

    static Result<policy::Policy> amendOne(const policy::Policy& before, const policy::CallLine& call,
                                           const policy::AmendRequest& request) {
        return policy::amend(policy::Layers(policy::CompiledPolicy(before)), call, request)
            .map([&](const policy::Amended& amended) {
                return amended.edits.empty() ? before : amended.edits.front().after;
            });
    }

    static QString outcomeOf(const policy::Policy& before, const policy::CallLine& call,
                             const policy::AmendRequest& request = {}) {
        const Result<policy::Policy> after = amendOne(before, call, request);
        if (!after) {
            return "refused: " + after.error().message;
        }
        QStringList sentences;
        for (const policy::PolicyChange& change : policy::changesBetween(before, *after)) {
            sentences << change.sentence;
        }
        return sentences.join(" | ");
    }

    static policy::Policy withRule(const QByteArray& kind, const QByteArray& op, const QByteArray& value) {
        return policyForTool("'" + kind + "': [" + ruleText("x", op, value) + "]");
    }

    static Verdict verdictOn(const policy::CompiledPolicy& policy, const policy::CallLine& call) {
        return policy.evaluate(call.tool, &**call.arguments, {}).verdict;
    }

    /// Empty if no other call fares in a way that the request does not explain.
    static QString strayChange(const policy::Policy& before, const policy::Policy& after,
                               const policy::CallLine& call, const policy::AmendRequest& request,
                               RandomPolicies& random) {
        const Verdict wanted = request.wanted;
        const policy::CompiledPolicy was(before);
        const policy::CompiledPolicy now(after);
        for (int i = 0; i < 30; ++i) {
            const policy::CallLine other{.tool = random.nextTool(),
                                         .arguments = SharedJson(random.nextArguments())};
            const Verdict from = verdictOn(was, other);
            const Verdict to = verdictOn(now, other);
            const bool mayChange = other.tool == call.tool || request.breadth == policy::Breadth::EveryTool;
            const bool isStricter = to == Verdict::Deny || (to == Verdict::Ask && from == Verdict::Allow);
            const bool isExplained = wanted == Verdict::Allow ? !isStricter : to == wanted;
            if (from != to && !(mayChange && isExplained)) {
                return QString("%1 %2 went from %3 to %4")
                    .arg(other.tool, compactJson(**other.arguments), nameOf(from), nameOf(to));
            }
        }
        return {};
    }

private slots:
    void makesRoomInARule_data() {
        QTest::addColumn<QByteArray>("kind");
        QTest::addColumn<QByteArray>("op");
        QTest::addColumn<QByteArray>("operand");
        QTest::addColumn<QByteArray>("value");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* kind, const char* op, const char* operand, const char* value,
                            const char* expected) {
            QTest::addRow("%s %s %s", kind, op, value)
                << QByteArray(kind) << QByteArray(op) << QByteArray(operand) << QByteArray(value)
                << QString(expected);
        };
        row("require", "command_in", "['ls']", "'echo a'", "one of ls, echo”");
        row("require", "command_in", "['ls']", "'ls; id'", "refused: The rule cannot make room");
        row("require", "path_within", "['/a']", "'/srv/app/../web/x.md'", "/a or /srv/web”");
        row("require", "path_within", "['/a']", "'/home/me/notes.txt'", "/a or /home/me/notes.txt”");
        row("require", "path_within", "['/a']", "'/etc/passwd'", "/a or /etc/passwd”");
        row("require", "path_within", "['/a']", "'relative'", "refused: The rule cannot make room");
        row("require", "host_in", "['a.org']", "'https://B.org:8/x'", "a.org or b.org”");
        row("require", "eq", "'dev'", "'test'", "dev, test”");
        row("require", "lt", "10", "25", " 25”");
        row("require", "regex", "'^a'", "'b.c'", "(?:^a)|^b\\.c$");
        row("require", "exists", "true", "null", "removed");
        row("ask_unless", "in", "['a']", "'b'", "a, b”");
        row("deny_if", "gt", "100", "250", " 250”");
        row("deny_if", "in", "['a', 'b', 'c']", "'b'", " a, c”");
        row("deny_if", "contains", "'prod'", "'product'", "contains prod and x is");
        row("deny_if", "eq", "'main'", "'main'", "removed");
        row("ask_if", "regex", "'^rm'", "'rmdir'", "rmdir”");
    }

    void makesRoomInARule() {
        QFETCH(const QByteArray, kind);
        QFETCH(const QByteArray, op);
        QFETCH(const QByteArray, operand);
        QFETCH(const QByteArray, value);
        QFETCH(const QString, expected);
        VERIFY_CONTAINS(outcomeOf(withRule(kind, op, operand), callWith("{'x': " + value + "}")), expected);
    }

    void admitsNoFurtherWordsOfACommand() {
        for (const QByteArray closing : {"'ask_if': [{'conditions': []}]", "'deny_if': [{'conditions': []}]",
                                         "'require': [{'conditions': [{'path': 'args.command', 'op': "
                                         "'command_in', 'value': ['git  status']}]}]"}) {
            policy::Policy now = policyForTool(closing);
            for (const QByteArray command : {"rm -rf out", "git log"}) {
                now = amendOne(now, callWith("{'command': '" + command + "'}"), {}).value();
            }
            const auto allows = [&](const QByteArray& command) {
                return callTool(now, "{'command': '" + command + "'}").verdict == Verdict::Allow;
            };
            QVERIFY(allows("rm -rf out") && allows("git log"));
            QVERIFY(!allows("rm -rf out ~") && !allows("git log --output=/any/file"));
            QCOMPARE(allows("git status -s"), closing.contains("status"));
            QVERIFY(!allows("git status; id") && !allows("git status -s\\nid") && !allows("git statusx"));
        }
    }

    void opensAClosedToolOnlyForAlikeCalls() {
        for (const char* closing : {"'tools': {}", "'hide': ['t']", "'hide': ['*']",
                                    "'tools': {'t': {'deny_if': [{'conditions': []}]}}",
                                    "'tools': {'t': {'ask_if': [{'conditions': []}]}}",
                                    "'tools': {'t': {}}, 'all_tools': {'deny_if': [{'conditions': []}]}"}) {
            const policy::Policy before = policyFrom(documentWith(closing));
            const auto after = amendOne(before, callWith("{'path': '/srv/app/a.txt', 'n': 'x'}"), {});
            VERIFY_OK(after);
            QCOMPARE(callTool(*after, "{'path': '/srv/app/b/c.txt'}").verdict, Verdict::Allow);
            QVERIFY2(callTool(*after, "{'path': '/srv/other.txt'}").verdict != Verdict::Allow, closing);
            const auto whole = amendOne(before, callWith("{}"), {.breadth = policy::Breadth::WholeTool});
            QCOMPARE(callTool(whole.value(), "{'path': '/srv/other.txt'}").verdict, Verdict::Allow);
        }
    }

    void aFileNeverStandsForAHomeAProjectOrSettings() {
        for (const QByteArray file :
             {"/var/lib/me/b.txt", "/var/lib/me/app/b.txt", "/var/lib/me/.ssh/b.pub"}) {
            policy::CallLine call = callWith("{'path': '" + file + "'}");
            call.environment = std::make_shared<const effects::Environment>(
                effects::Environment{.home = "/var/lib/me", .project = "/var/lib/me/app"});
            QCOMPARE(outcomeOf(policyForTool("'action': 'require_approval'"), call),
                     "t: Ask → Allow, with “Ask me unless path is inside the folder " + file + "”");
            VERIFY_CONTAINS(
                outcomeOf(policyForTool("'require': [" + ruleText("path", "path_within", "['/a']") + ']'),
                          call),
                file + "”");
        }
    }

    void blocksOnlyAlikeCalls() {
        const auto after = amendOne(policyForTool(""), callWith("{'command': 'git push origin'}"),
                                    {Verdict::Deny, policy::Breadth::EveryTool});
        QCOMPARE(callTool(after.value(), "{'command': 'ls && git push'}").verdict, Verdict::Deny);
        QCOMPARE(callTool(*after, "{'command': 'git log | head'}").verdict, Verdict::Allow);
    }

    void takesNoCheckForSecretsFromResourcesForOneTool() {
        const policy::Policy before = policyFrom(documentWith(
            "'tools': {'t': {}}, 'all_tools': {'deny_if': [" + ruleText("**", "has_secret", "true") + "]}"));
        VERIFY_CONTAINS(outcomeOf(before, callWith("{'x': 'sk-madeupmadeupmadeupmadeup'}")), "refused: ");
    }

    void askingKeepsTheRestDenied() {
        const auto after = amendOne(withRule("require", "command_in", "['ls']"),
                                    callWith("{'x': 'pip install a'}"), {Verdict::Ask});
        QCOMPARE(callTool(after.value(), "{'x': 'pip install a'}").verdict, Verdict::Ask);
        QCOMPARE(callTool(*after, "{'x': 'ls'}").verdict, Verdict::Allow);
        QCOMPARE(callTool(*after, "{'x': 'pip uninstall b'}").verdict, Verdict::Deny);
    }

    void raisesALimitByWhatTheCallCosts() {
        const policy::Policy before = policyForTool(
            "'limits': [{'counter': 'c', 'window': 'day', 'max': 100, 'increment_from': 'args.n'}]");
        const policy::AmendRequest request{.fullLimit = "/tools/t/limits/0"};
        VERIFY_CONTAINS(outcomeOf(before, callWith("{'n': 30}"), request), "at most 130 in n");
        VERIFY_CONTAINS(outcomeOf(before, callWith("{'n': 500}"), request), "at most 500 in n");
        VERIFY_CONTAINS(outcomeOf(before, callWith("{}"), request), "refused: A limit cannot tell");
        VERIFY_CONTAINS(outcomeOf(before, callWith("{'n': 500}"), {Verdict::Ask}), "a limit cannot ask");
    }

    void makesNoRuleFromAMaskedValue() {
        const policy::CallLine call =
            callWith("{'x': '[masked]', 'command': 'curl [masked]'}", {"/x", "/command"});
        VERIFY_CONTAINS(outcomeOf(withRule("require", "in", "['a']"), call), "refused: A rule judges");
        VERIFY_CONTAINS(outcomeOf({}, call), "refused: “command” was masked");
        VERIFY_CONTAINS(outcomeOf(policyForTool(""), call, {Verdict::Deny}), "refused: “command” was masked");
        QCOMPARE(outcomeOf({}, call, {.breadth = policy::Breadth::WholeTool}),
                 "t: Deny (by default) → Allow");
        const QString partly = outcomeOf({}, callWith("{'token': '[masked]', 'repo': 'web'}", {"/token"}));
        QVERIFY2(partly.contains("web") && !partly.contains("masked"), qPrintable(partly));
    }

    void givesTheWantedVerdictAndChangesNothingElseTheWrongWay() {
        std::vector<Tool> tools;
        for (const QString& name : RandomPolicies::toolNames()) {
            tools.push_back({.name = name});
        }
        int edits = 0;
        for (quint32 seed = 1; seed <= 450; ++seed) {
            RandomPolicies random(seed);
            const policy::Policy before = seed % 4 == 0 ? random.nextGuardedPolicy() : random.nextPolicy();
            const policy::CallLine call{.tool = random.nextTool(),
                                        .arguments = SharedJson(random.nextArguments())};
            const auto wanted = static_cast<Verdict>(seed % 3);
            const policy::AmendRequest request{.wanted = wanted,
                                               .breadth = seed % 5 < 2 ? policy::Breadth::EveryTool
                                                                       : policy::Breadth::AlikeCalls,
                                               .knownTools = tools};
            const auto after = amendOne(before, call, request);
            if (!after) {
                QVERIFY2(wanted != Verdict::Deny, qPrintable(after.error().message));
                continue;
            }
            edits += *after != before ? 1 : 0;
            QCOMPARE(policy::DryRun(*after).judge(call).verdict, wanted);
            QVERIFY(policy::DryRun(before).judge(call).verdict != wanted || *after == before);
            const QString stray = strayChange(before, *after, call, request, random);
            QVERIFY2(stray.isEmpty(),
                     qPrintable(QString("Seed %1: %2 after %3")
                                    .arg(QString::number(seed), stray, outcomeOf(before, call, request))));
        }
        QVERIFY2(edits > 150, qPrintable(QString::number(edits)));
    }
};

REGISTER_TEST(LearnAmendTest)

} // namespace toolsluice::test

#include "learn_amend_test.moc"

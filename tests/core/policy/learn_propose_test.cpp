#include "core/policy/format/writer.h"
#include "core/policy/learn/propose.h"
#include "core/policy/learn/replay.h"
#include "core/policy/model/edit.h"
#include "tests/core/policy/policy_text.h"
#include "tests/support/random_policy.h"
#include "tests/support/rate_of.h"
#include "tests/support/registry.h"

namespace toolsluice::test {

using policy::Verdict;

class LearnProposeTest : public QObject {
    Q_OBJECT

    static policy::CallLine seen(const QString& tool, const QByteArray& arguments,
                                 const QStringList& redacted = {}) {
        return {.tool = tool,
                .arguments = SharedJson(json(requoted(arguments))),
                .redacted = redacted,
                .cwd = "/srv/app"};
    }

private slots:
    void coversWhatWasSeenAndLittleElse() {
        std::vector<policy::CallLine> calls(12, seen("read", "{'paths': ['/srv/app/src/a.ts']}"));
        calls.insert(calls.end(),
                     {seen("read", "{'paths': ['/srv/app/b.md', '/opt/data']}"),
                      seen("get", "{'url': 'https://example.com/a'}"),
                      seen("run", "{'command': 'git status -s'}"),
                      seen("run", "{'command': 'ls -l', 'cwd': '/var/www'}"), seen("drop", "{}")});
        const policy::Proposal proposal = policy::propose({}, calls, {"drop"});
        const auto verdict = [&](const QString& tool, const QByteArray& arguments) {
            return policy::DryRun(proposal.policy).judge(seen(tool, arguments)).verdict;
        };
        QCOMPARE(proposal.policy.guardrails[policy::GuardrailKind::Files].entries(policy::Answer::Allow),
                 (QStringList{"${project}/", "/opt/data", "/var/www"}));
        QCOMPARE(policy::settingOf(proposal.policy, "read").checks->ruleCount(), 0U);
        QCOMPARE(rateOf(proposal.policy, "read").value().max, 30);
        QCOMPARE(verdict("get", "{'url': 'http://example.com/b'}"), Verdict::Allow);
        QCOMPARE(verdict("get", "{'url': 'https://example.org/'}"), Verdict::Deny);
        QCOMPARE(verdict("run", "{'command': 'ls /srv/app | head'}"), Verdict::Allow);
        QCOMPARE(verdict("run", "{'command': 'cat /etc/passwd'}"), Verdict::Deny);
        QCOMPARE(verdict("run", "{'command': 'git push'}"), Verdict::Deny);
        QCOMPARE(verdict("drop", "{}"), Verdict::Ask);
        QCOMPARE(verdict("unseen", "{}"), Verdict::Deny);
        QCOMPARE(proposal.notes, QStringList());
    }

    void saysWhatItCouldNotLearn() {
        const auto proposal =
            policy::propose({}, {seen("run", "{'command': 'curl [masked]'}", {"/command"})});
        QVERIFY(!policy::writePolicy(proposal.policy).contains("masked"));
        VERIFY_CONTAINS(proposal.notes.value(0), "masked");
    }

    void keepsWhatTheGuardrailsStopAndAllowsTheRest() {
        const policy::Policy current = policyFrom(documentWith(
            "'extends': ['base.json'], 'roles': {'ask_db': {'args.text': 'sql'}}, 'guardrails': {"
            "'files': {'deny': ['*.pem'], 'allow': ['/old/'], 'otherwise': 'ask'}, 'commands': {'ask': "
            "['git push']}, "
            "'branches': {'allow': ['dev'], 'otherwise': 'ask'}}"));
        const std::vector<std::pair<policy::CallLine, Verdict>> calls{
            {seen("read_file", "{'path': '/keys/of/a.pem'}"), Verdict::Deny},
            {seen("write_file", "{'path': '/data/out/a.txt'}"), Verdict::Allow},
            {seen("read_file", "{'path': 'src/a.txt'}"), Verdict::Allow},
            {seen("run", "{'command': 'npm test && git push origin fix'}"), Verdict::Ask},
            {seen("run", "{'command': 'rm -rf /data/out/old'}"), Verdict::Allow},
            {seen("ask_db", "{'text': 'SELECT 1'}"), Verdict::Allow},
            {seen("get_issue", "{'owner': 'acme', 'repo': 'app'}"), Verdict::Allow}};
        std::vector<policy::CallLine> lines;
        std::ranges::transform(calls, std::back_inserter(lines), [](const auto& each) { return each.first; });
        const policy::Proposal proposal = policy::propose(current, lines);
        policy::DryRun dryRun(policy::readPolicy(policy::writePolicy(proposal.policy)).value().policy);
        for (const auto& [call, verdict] : calls) {
            const policy::Decision decision = dryRun.judge(call);
            QVERIFY2(decision.verdict == verdict, compactJson(**call.arguments) + decision.message.toUtf8());
        }
        for (const policy::CallLine& call :
             {seen("read_file", "{'path': '/keys/of/b.txt'}"), seen("read_file", "{'path': '/old/a.txt'}"),
              seen("write_file", "{'path': 'src/a.txt'}"),
              seen("run", "{'command': 'rm -rf /data/out/old /data/out'}"),
              seen("ask_db", "{'text': 'SELECT 1; DELETE FROM t'}"),
              seen("get_issue", "{'owner': 'acme', 'repo': 'web'}")}) {
            QVERIFY2(dryRun.judge(call).verdict != Verdict::Allow, compactJson(**call.arguments));
        }
        QVERIFY(proposal.policy.extends == current.extends && proposal.policy.roles == current.roles);
    }

    void listsWholeCommandsWhereNoGuardrailCanAdmitThem() {
        const auto line = seen("run", "{'command': 'echo a > notes.txt'}");
        const policy::Proposal proposal =
            policy::propose({}, {line, seen("run", "{'command': 'rm -rf out'}")});
        policy::DryRun dryRun(proposal.policy);
        QCOMPARE(dryRun.judge(line).verdict, Verdict::Allow);
        QCOMPARE(dryRun.judge(seen("run", "{'command': 'rm -rf out src'}")).verdict, Verdict::Deny);
        VERIFY_CONTAINS(proposal.notes.join(' '), "no entry can allow “echo a");
    }

    void keepsADenialThatAnObservedCallBroke() {
        const policy::Policy current =
            policyForTool("'deny_if': [" + ruleText("path", "contains", "'.env'") + "]");
        const policy::Proposal proposal = policy::propose(
            current, {seen("t", "{'path': '/srv/app/a'}"), seen("t", "{'path': '/srv/app/.env'}")});
        policy::DryRun dryRun(proposal.policy);
        QCOMPARE(dryRun.judge(seen("t", "{'path': '/srv/app/b'}")).verdict, Verdict::Allow);
        QCOMPARE(dryRun.judge(seen("t", "{'path': '/srv/app/.env'}")).rule, "/tools/t/deny_if/0");
    }

    void liftsNoDenialAndBlocksNoCallThatWasAllowed() {
        int denials = 0;
        for (quint32 seed = 1; seed <= 150; ++seed) {
            RandomPolicies random(seed);
            const policy::Policy current = seed % 2 == 0 ? random.nextGuardedPolicy() : random.nextPolicy();
            std::vector<policy::CallLine> calls(seed % 20 + 1);
            Instant now;
            for (policy::CallLine& call : calls) {
                call = {random.nextTool(), SharedJson(random.nextArguments()), now += random.nextPause()};
            }
            const auto written =
                policy::readPolicy(policy::writePolicy(policy::propose(current, calls).policy));
            VERIFY_OK(written);
            const policy::Layers before{policy::CompiledPolicy(current)};
            const policy::Layers after{policy::CompiledPolicy(written->policy)};
            for (const policy::CallLine& call : calls) {
                const policy::Decision was = policy::evaluate(before, call, {});
                const policy::Decision is = policy::evaluate(after, call, {});
                const bool isDenial = was.verdict == Verdict::Deny && was.rule != "/default";
                denials += isDenial ? 1 : 0;
                QVERIFY2(is.verdict == was.verdict || (!isDenial && was.verdict != Verdict::Allow),
                         qPrintable(QString::number(seed) + ' ' + was.rule + ' ' + is.rule));
            }
        }
        QVERIFY(denials > 200);
    }

    void replayListsChangesAndCallsThatCannotBeJudged() {
        const QByteArray onlyA = "{'require': [" + ruleText("x", "eq", "'a'") + "]}";
        const auto applied = policyFrom(documentWith("'tools': {'t': {}, 'u': " + onlyA + "}"));
        const auto draft =
            policyFrom(documentWith("'tools': {'t': " + onlyA + ", 'u': " + onlyA + ", 'v': {}}"));
        QStringList changes;
        for (const policy::ChangedDecision& change :
             policy::replay(policy::Layers(policy::CompiledPolicy(applied)),
                            policy::Layers(policy::CompiledPolicy(draft)),
                            {{seen("t", "{'x': 'a'}")},
                             {seen("t", "{'x': 'b'}")},
                             {seen("t", "{'x': '…'}", {"/x"})},
                             {seen("u", "{'x': '…'}", {"/x"})},
                             {seen("v", "{}"), Verdict::Deny}})) {
            changes << QString::number(change.index) + ' ' + nameOf(change.after.verdict);
        }
        QCOMPARE(changes, (QStringList{"1 deny", "2 unknown", "4 allow"}));
    }
};

REGISTER_TEST(LearnProposeTest)

} // namespace toolsluice::test

#include "learn_propose_test.moc"

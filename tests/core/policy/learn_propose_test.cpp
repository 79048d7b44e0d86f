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
        return {.tool = tool, .arguments = SharedJson(json(requoted(arguments))), .redacted = redacted};
    }

private slots:
    void coversWhatWasSeenAndLittleElse() {
        std::vector<policy::CallLine> calls(12, seen("read", "{'paths': ['/srv/app/src/a.ts']}"));
        calls.insert(calls.end(), {seen("read", "{'paths': ['/srv/app/b.md', '/opt/data']}"),
                                   seen("get", "{'url': 'https://example.com/a'}"),
                                   seen("run", "{'command': 'git status -s'}"),
                                   seen("run", "{'command': 'ls -l', 'cwd': '/srv'}"), seen("drop", "{}")});
        const policy::Proposal proposal = policy::propose({}, calls, {"drop"});
        const auto verdict = [&](const QString& tool, const QByteArray& arguments) {
            return policy::DryRun(proposal.policy).judge(seen(tool, arguments)).verdict;
        };
        QCOMPARE(compactJson(*policy::findRule(proposal.policy, {"read", policy::RuleKind::Require, 0})
                                  ->conditions.front()
                                  .value),
                 requoted("['/srv/app','/opt/data']"));
        QCOMPARE(rateOf(proposal.policy, "read").value().max, 30);
        QCOMPARE(verdict("get", "{'url': 'http://example.com/b'}"), Verdict::Allow);
        QCOMPARE(verdict("get", "{'url': 'https://example.org/'}"), Verdict::Deny);
        QCOMPARE(verdict("run", "{'command': 'ls /'}"), Verdict::Allow);
        QCOMPARE(verdict("run", "{'command': 'git push'}"), Verdict::Deny);
        QCOMPARE(verdict("drop", "{}"), Verdict::Ask);
        QCOMPARE(verdict("unseen", "{}"), Verdict::Deny);
        QCOMPARE(proposal.notes, QStringList{"run: “cwd” is left open, since some calls left it out."});
    }

    void saysWhatItCouldNotLearn() {
        const auto proposal =
            policy::propose({}, {seen("run", "{'command': 'curl [masked]'}", {"/command"})});
        QVERIFY(!policy::writePolicy(proposal.policy).contains("masked"));
        VERIFY_CONTAINS(proposal.notes.value(0), "masked");
    }

    void everyObservedCallPasses() {
        for (quint32 seed = 1; seed <= 150; ++seed) {
            RandomPolicies random(seed);
            const policy::Policy current = random.nextPolicy();
            std::vector<policy::CallLine> calls(seed % 20 + 1);
            Instant now;
            for (policy::CallLine& call : calls) {
                call = {random.nextTool(), SharedJson(random.nextArguments()), now += random.nextPause()};
            }
            const auto written =
                policy::readPolicy(policy::writePolicy(policy::propose(current, calls).policy));
            VERIFY_OK(written);
            policy::DryRun dryRun(written->policy);
            for (const policy::CallLine& call : calls) {
                const policy::Decision decision = dryRun.judge(call);
                QVERIFY2(decision.verdict == Verdict::Allow,
                         qPrintable(QString::number(seed) + ' ' + decision.rule));
            }
        }
    }

    void replayListsChangesAndCallsThatCannotBeJudged() {
        const QByteArray onlyA = "{'require': [" + ruleText("x", "eq", "'a'") + "]}";
        const auto applied = policyFrom(documentWith("'tools': {'t': {}, 'u': " + onlyA + "}"));
        const auto draft =
            policyFrom(documentWith("'tools': {'t': " + onlyA + ", 'u': " + onlyA + ", 'v': {}}"));
        QStringList changes;
        for (const policy::ChangedDecision& change : policy::replay(applied, draft,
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

#include "core/store/config/grants.h"
#include "core/store/config/modes.h"
#include "core/store/config/servers.h"
#include "tests/core/fronts/http_rig.h"
#include "tests/core/gateway/approval_rig.h"
#include "tests/support/registry.h"
#include "tests/support/requoted.h"

namespace toolsluice::test {

using namespace std::chrono_literals;

class ObserveTest : public QObject {
    Q_OBJECT

    static Result<> observeForAnHour(const ApprovalRig& rig, store::Denials denials = store::Denials::Keep) {
        return store::startObserving(rig.home(), "scripted", "default", rig.time.now() + 1h, denials);
    }

private slots:
    void listsAndPassesEverythingUntilTheTimeIsUp() {
        ApprovalRig rig(
            requoted("{'version':'1+ext','default':'deny','hide':['secret_a'],'resources':'deny'}"));
        rig.shakeHands();
        VERIFY_OK(observeForAnHour(rig, store::Denials::Lift));
        rig.await(gateway::Outgoing::Kind::Notification, "tools/list_changed");
        VERIFY_CONTAINS(rig.ask(requestLine(1, "tools/list")), "secret_a");
        VERIFY_CONTAINS(rig.ask(callLine(2, "get_status")), "ran");
        VERIFY_CONTAINS(rig.ask(requestLine(3, "resources/read", requoted("'uri':'a:b'"))), "from");
        for (const store::LogRow& row : rig.log()) {
            QVERIFY(!row.isBlocked() && row.unenforcedVerdict == policy::Verdict::Deny);
        }
        QCOMPARE(rig.log().at(0).rule, "/default");

        rig.received.clear();
        rig.pass(1h);
        rig.await(gateway::Outgoing::Kind::Notification, "tools/list_changed");
        QVERIFY(!rig.ask(requestLine(4, "tools/list")).contains("secret_a"));
        VERIFY_CONTAINS(rig.ask(callLine(5, "get_status")), "Blocked");
    }

    void keepsDenialsAndLimitsByDefault() {
        ApprovalRig rig(allowingPolicy(requoted(
            "'hide':['secret_a'],'tools':{'get_status':{'rate_limit':'1/"
            "minute'}},'guardrails':{'files':{'deny':['.env'],'ask':['id_rsa'],'otherwise':'ask'}}")));
        const auto reading = [](int id, const QByteArray& path) {
            return callLine(id, "read_file", requoted("'arguments':{'path':'" + path + "'}"));
        };
        VERIFY_OK(observeForAnHour(rig));
        // By that key, an older gateway would lift them.
        QVERIFY(!contentOf(rig.home().configPath()).contains("observe_until"));
        QVERIFY(!rig.ask(requestLine(1, "tools/list")).contains("secret_a"));
        VERIFY_CONTAINS(rig.ask(reading(2, "/srv/a.txt")), "ran");
        VERIFY_CONTAINS(rig.ask(reading(3, "/srv/.env")), "/guardrails/files/deny/0");
        QCOMPARE(rig.hold(reading(4, "/srv/id_rsa")).rule, "/guardrails/files/ask/0");
        VERIFY_CONTAINS(rig.ask(callLine(5, "get_status")), "ran");
        VERIFY_CONTAINS(rig.ask(callLine(6, "get_status")), "/tools/get_status/limits/0");
    }

    void chargesNothingAndConcernsOneGrant() {
        ApprovalRig rig(limitingPolicy("t", 1));
        VERIFY_OK(observeForAnHour(rig, store::Denials::Lift));
        VERIFY_CONTAINS(rig.ask(callLine(1, "t")), "ran");
        VERIFY_CONTAINS(rig.ask(callLine(2, "t")), "ran");
        rig.reconnect("other");
        VERIFY_CONTAINS(rig.ask(callLine(3, "t")), "ran");
        VERIFY_CONTAINS(rig.ask(callLine(4, "t")), "Blocked");
        rig.reconnect();
        VERIFY_OK(store::stopObserving(rig.home(), "scripted", "default", rig.time.now()));
        VERIFY_CONTAINS(rig.ask(callLine(5, "t")), "ran");
        VERIFY_CONTAINS(rig.ask(callLine(6, "t")), "Blocked");
    }

    void stillAsksBeforeRiskyToolsAndNoOthers() {
        ApprovalRig rig(askingPolicy("get_status"));
        VERIFY_OK(observeForAnHour(rig));
        VERIFY_CONTAINS(rig.ask(callLine(1, "get_status")), "ran");
        QCOMPARE(rig.log().at(0).unenforcedVerdict, policy::Verdict::Ask);

        const link::HeldCall held = rig.hold(callLine(2, "delete_everything"));
        QCOMPARE(held.category, risk::Category::Destructive);
        QCOMPARE(held.rule, engine::builtin::observedRisk);
        rig.app->answer(held.logRowId, link::Answer::AllowForAWhile);
        VERIFY_CONTAINS(rig.awaitReply(2), "ran");
        QCOMPARE(rig.log().at(1).unenforcedVerdict, policy::Verdict::Allow);
        VERIFY_CONTAINS(rig.ask(callLine(3, "delete_everything")), "ran");

        VERIFY_OK(store::updateServer(rig.home(), "scripted", [](store::Server& server) {
            server.badgeOverrides.insert("get_status", risk::Category::Financial);
        }));
        QCOMPARE(rig.hold(callLine(4, "get_status")).category, risk::Category::Financial);
    }

    void badgesAToolByItsPageWhenThereIsNoSnapshot() {
        ApprovalRig rig;
        rig.scratch().write(
            "heard.tools",
            requoted("[[{'name':'notes','description':'Permanently deletes the notes.'}],[]]"));
        VERIFY_OK(observeForAnHour(rig));
        VERIFY_CONTAINS(rig.ask(requestLine(1, "tools/list")), "nextCursor");
        QCOMPARE(rig.hold(callLine(2, "notes")).category, risk::Category::Destructive);
    }

    void keepsTheBuiltInRules() {
        ApprovalRig rig;
        VERIFY_OK(observeForAnHour(rig));
        VERIFY_CONTAINS(
            rig.ask(callLine(1, "t", requoted("'arguments':{'p':'" + rig.policyPath().toUtf8() + "'}"))),
            engine::builtin::ownFiles);
        VERIFY_OK(store::setBlocksAll(rig.home(), true));
        VERIFY_CONTAINS(rig.ask(callLine(2, "t")), engine::builtin::blockAll);
        VERIFY_CONTAINS(rig.ask(requestLine(3, "resources/read", requoted("'uri':'a:b'"))),
                        engine::builtin::blockAll);
        VERIFY_CONTAINS(rig.ask(requestLine(4, "prompts/get", requoted("'name':'p'"))),
                        engine::builtin::blockAll);
        VERIFY_OK(store::setBlocksAll(rig.home(), false));
        VERIFY_OK(store::revokeGrant(rig.home(), "scripted", "default"));
        VERIFY_CONTAINS(rig.ask(callLine(5, "t")), "revoked");
        QVERIFY(!observeForAnHour(rig));
        QVERIFY(rig.heard().isEmpty());
    }
};

REGISTER_TEST(ObserveTest)

} // namespace toolsluice::test

#include "observe_test.moc"

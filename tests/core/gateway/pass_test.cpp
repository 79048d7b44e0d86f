#include "core/store/state/approvals.h"
#include "tests/core/gateway/approval_rig.h"
#include "tests/support/registry.h"
#include "tests/support/requoted.h"

namespace toolsluice::test {

using link::Answer;
using namespace std::chrono_literals;

class PassTest : public QObject {
    Q_OBJECT

    static QByteArray callWith(int id, const QByteArray& tool, const QByteArray& arguments) {
        return callLine(id, tool, requoted("'arguments':" + arguments));
    }

    static QByteArray askingAbout(const QByteArrayList& keys) {
        QByteArrayList rules;
        for (const QByteArray& key : keys) {
            rules << "{'conditions':[{'path':'args." + key + "','op':'exists','value':true}]}";
        }
        return allowingPolicy(requoted("'all_tools':{'ask_if':[" + rules.join(',') + "]}"));
    }

private slots:
    void coversOnlyWhatItShows_data() {
        QTest::addColumn<QByteArray>("tool");
        QTest::addColumn<QByteArray>("first");
        QTest::addColumn<QString>("shown");
        QTest::addColumn<QByteArray>("covered");
        QTest::addColumn<QByteArrayList>("others");
        const auto row = [](const QByteArray& tool, const QByteArray& first, const QString& shown,
                            const QByteArray& covered, const QByteArrayList& others) {
            QTest::newRow(first) << tool << first << shown << covered << others;
        };
        const QString same = "repeat this call with the same arguments";
        row("run_command", "{'command':'git log'}", "run git log", "{'command':'git log','timeout_ms':9}",
            {"{'command':'rm -fr out'}", "{'command':'git log; rm -fr out'}", "{'command':'git push'}",
             "{'command':'git log > /srv/a'}", "{'command':'git log $(id)'}", "{'script':'x'}"});
        row("run_command", "{'command':'git commit -m a'}", "run git commit with any arguments",
            "{'command':'git commit -am b'}", {"{'command':'git commit -m a && git push'}"});
        row("run_command", "{'command':'python3 <<< a'}", same, "{'command':'python3 <<< a'}",
            {"{'command':'python3 <<< b'}"});
        row("run_command", "{'command':'python3','stdin':'a','cwd':'/srv'}", "run python3|read /srv",
            "{'command':'python3','stdin':'a','cwd':'/srv','description':'Again'}",
            {"{'command':'python3','stdin':'b','cwd':'/srv'}",
             "{'command':'python3 <<< b','stdin':'a','cwd':'/srv'}",
             "{'command':'A=1 python3','stdin':'a','cwd':'/srv'}", "{'stdin':'a','cwd':'/srv'}"});
        row("delete_path", "{'path':'/srv/a'}", "change /srv/a", "{'path':'/srv/a'}",
            {"{'path':'/srv/a','recursive':true}"});
        row("write_file", "{'path':'/srv/a','content':'1'}", "change /srv/a",
            "{'path':'/srv/a','content':'2'}", {"{'path':'/srv/b','content':'1'}", "{'path':'/srv/a/../b'}"});
        row("run_command", "{'command':'$X a'}", same, "{'command':'$X a'}", {"{'command':'$Y a'}"});
        row("read_file", "{'path':'~other/a'}", same, "{'path':'~other/a'}", {"{'path':'~other/b'}"});
        row("create_refund", "{'url':'https://a.example/','amount':1}", same,
            "{'amount':1,'url':'https://a.example/'}", {"{'url':'https://a.example/','amount':1000}"});
        row("delete_issue", "{'repo':'acme/app','id':1}", same, "{'repo':'acme/app','id':1}",
            {"{'repo':'acme/app','id':2}"});
    }

    void coversOnlyWhatItShows() {
        SKIP_ON_WINDOWS("It names paths that have no drive.");
        QFETCH(const QByteArray, tool);
        QFETCH(const QByteArray, first);
        QFETCH(const QString, shown);
        QFETCH(const QByteArray, covered);
        QFETCH(const QByteArrayList, others);
        ApprovalRig rig(askingPolicy(tool));
        const link::HeldCall held = rig.hold(callWith(1, tool, first));
        QCOMPARE(held.pass.join('|'), shown);
        rig.app->answer(held.logRowId, Answer::AllowForAWhile);
        VERIFY_CONTAINS(rig.awaitReply(1), "ran");
        VERIFY_CONTAINS(rig.ask(callWith(2, tool, covered)), "ran");
        int id = 2;
        for (const QByteArray& other : others) {
            rig.hold(callWith(++id, tool, other));
        }
        QCOMPARE(rig.heard("tools/call").size(), 2);
    }

    void isListedAndCanBeEnded() {
        ApprovalRig rig(askingPolicy("run_command"));
        const QByteArray arguments = "{'command':'npm test'}";
        rig.app->answer(rig.hold(callWith(1, "run_command", arguments)).logRowId, Answer::AllowForAWhile);
        rig.awaitReply(1);
        const auto passes = store::listPasses(rig.context.database(), rig.time.now()).value();
        QCOMPARE(passes.size(), 1U);
        QCOMPARE(passes[0].holder.tool + ": " + passes[0].words,
                 "run_command: run npm test with any arguments");
        QCOMPARE(passes[0].expiry, rig.time.now() + 10min);
        VERIFY_OK(store::endPass(rig.context.database(), passes[0]));
        QCOMPARE(rig.hold(callWith(2, "run_command", arguments)).tool, "run_command");
    }

    void skipsOnlyItsQuestion() {
        ApprovalRig rig(askingAbout({"a", "b"}));
        const auto reading = [](int id, const QByteArray& more, const QByteArray& tool = "read_file") {
            return callWith(id, tool, "{'path':'/srv/x'," + more + '}');
        };
        rig.app->answer(rig.hold(reading(1, "'a':1")).logRowId, Answer::AllowForAWhile);
        VERIFY_CONTAINS(rig.awaitReply(1), "ran");
        rig.reconnect();
        VERIFY_CONTAINS(rig.ask(reading(2, "'a':2")), "ran");
        QCOMPARE(rig.log().at(1).approval, store::Approval::ApprovedEarlier);
        QCOMPARE(rig.hold(reading(3, "'a':1,'b':1")).rule, "/all_tools/ask_if/1");
        QCOMPARE(rig.hold(reading(4, "'a':1", "read_other")).tool, "read_other");

        rig.setPolicy(askingAbout({"b", "a"}));
        QCOMPARE(rig.hold(reading(5, "'b':1")).rule, "/all_tools/ask_if/0");
        VERIFY_CONTAINS(rig.ask(reading(6, "'a':1")), "ran");
        rig.reconnect("another");
        QVERIFY(rig.promptsGo());
        QCOMPARE(rig.hold(reading(7, "'a':1")).grant, "another");
        rig.reconnect();
        QVERIFY(rig.promptsGo());
        rig.pass(10min);
        QCOMPARE(rig.hold(reading(8, "'a':1")).grant, "default");
    }
};

REGISTER_TEST(PassTest)

} // namespace toolsluice::test

#include "pass_test.moc"

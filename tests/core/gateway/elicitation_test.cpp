#include "core/json/json.h"
#include "core/store/config/config.h"
#include "tests/core/gateway/approval_rig.h"
#include "tests/support/registry.h"
#include "tests/support/requoted.h"

namespace toolsluice::test {

class ElicitationTest : public QObject {
    Q_OBJECT

    using Kind = gateway::Outgoing::Kind;

    static void closeApp(ApprovalRig& rig, bool asksThroughClient = true) {
        rig.app.reset();
        VERIFY_OK(store::editConfig(rig.home(), [&](store::Config& config) {
            config.settings.asksThroughClient = asksThroughClient;
            return Result<>();
        }));
    }

    static void declare(ApprovalRig& rig, const QByteArray& modes = "{}") {
        rig.ask(initializeLine(99).replace("{}", requoted("{'elicitation':" + modes + '}')));
    }

    /// Sends the call, and returns the question that the client gets.
    static Json questionAbout(ApprovalRig& rig, const QByteArray& call) {
        rig.send(call);
        return json(rig.await(Kind::ServerRequest, "elicitation/create").bytes);
    }

    static void answer(ApprovalRig& rig, const Json& question, const QByteArray& member) {
        rig.send(requoted("{'jsonrpc':'2.0','id':" + compactJson(question.at("id")) + ',' + member + '}'));
    }

    static QByteArray modernCall(int id, const QByteArray& members) {
        return callLine(id, "t",
                        requoted(members + ',') + modernMeta().replace("{}", requoted("{'elicitation':{}}")));
    }

    static QByteArray acceptanceOf(const QByteArray& reply) {
        return "'requestState':" + compactJson(json(reply).at("result").at("requestState")) +
               ",'inputResponses':{'toolsluice_approval':{'action':'accept','content':{'allow':true}}}";
    }

private slots:
    void onlyAnExplicitAcceptApproves_data() {
        QTest::addColumn<QByteArray>("member");
        QTest::addColumn<QString>("approval");
        for (const auto& [member, approval] :
             {std::pair{"'result':{'action':'accept','content':{'allow':true}}", "approved"},
              {"'result':{'action':'accept','content':{'allow':false}}", "denied"},
              {"'result':{'action':'accept','content':{'allow':'true'}}", "denied"},
              {"'result':{'action':'accept'}", "denied"},
              {"'result':{'action':'decline','content':{'allow':true}}", "denied"},
              {"'result':{'action':'cancel'}", "unanswered"},
              {"'error':{'code':-32601,'message':'No'}", "unanswered"}}) {
            QTest::newRow(member) << QByteArray(member) << QString(approval);
        }
    }

    void onlyAnExplicitAcceptApproves() {
        QFETCH(const QByteArray, member);
        QFETCH(const QString, approval);
        ApprovalRig rig(askingPolicy("run_command"));
        closeApp(rig);
        declare(rig);
        const Json question =
            questionAbout(rig, callLine(1, "run_command", requoted("'arguments':{'command':'ls'}")));
        VERIFY_CONTAINS(question.at("params").at("message").get<QString>(), "It runs ls");
        answer(rig, question, member);
        QCOMPARE(rig.awaitReply(1).contains("in this client"), approval != "approved");
        QCOMPARE(store::nameOf(rig.log().at(0).approval), approval);
        QCOMPARE(rig.heard().size(), approval == "approved" ? 2 : 1);
    }

    void asksOnlyWhereItIsOnAndDeclaredAndTheAppIsClosed() {
        ApprovalRig rig;
        closeApp(rig, false);
        declare(rig);
        VERIFY_CONTAINS(rig.ask(callLine(1, "t")), "open the app");
        closeApp(rig);
        VERIFY_CONTAINS(
            rig.ask(callLine(2, "t", requoted("'arguments':{'a':'" + QByteArray(5000, 'x') + "'}"))),
            "open the app");
        rig.reconnect();
        declare(rig, "{'url':{}}");
        VERIFY_CONTAINS(rig.ask(callLine(3, "t")), "open the app");
        rig.reconnect();
        declare(rig);
        rig.startApp();
        QCOMPARE(rig.hold(callLine(4, "t")).tool, "t");
    }

    void aLateAcceptRunsNothing() {
        ApprovalRig rig;
        closeApp(rig);
        declare(rig);
        const Json question = questionAbout(rig, callLine(1, "t"));
        rig.pass(std::chrono::seconds(50));
        VERIFY_CONTAINS(rig.awaitReply(1), "nobody answered in time");
        answer(rig, question, "'result':{'action':'accept','content':{'allow':true}}");
        rig.ask(requestLine(2, "ping"));
        QCOMPARE(rig.heard().size(), 2);
    }

    void aModernClientAnswersByRepeatingTheCall() {
        ApprovalRig rig;
        closeApp(rig);
        const QByteArray reply = rig.ask(modernCall(1, "'arguments':{'n':1}"));
        VERIFY_CONTAINS(reply, "elicitation/create");
        QVERIFY(!rig.ask(modernCall(2, "'arguments':{'n':2}," + acceptanceOf(reply))).contains("ran"));
        VERIFY_CONTAINS(rig.ask(modernCall(3, "'arguments':{'n':1}," + acceptanceOf(reply))), "ran");
        QVERIFY(!rig.ask(modernCall(4, "'arguments':{'n':1}," + acceptanceOf(reply))).contains("ran"));
        QCOMPARE(rig.heard("tools/call").size(), 1);
        QVERIFY(rig.heard("toolsluice").isEmpty());
        QCOMPARE(rig.log().at(0).approval, store::Approval::Approved);
    }
};

REGISTER_TEST(ElicitationTest)

} // namespace toolsluice::test

#include "elicitation_test.moc"

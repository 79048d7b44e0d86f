#include "core/store/config/servers.h"
#include "tests/core/gateway/session_rig.h"
#include "tests/support/registry.h"

#include <QSignalSpy>

namespace toolsluice::test {

using Kind = gateway::Outgoing::Kind;

class SessionTest : public QObject {
    Q_OBJECT

private slots:
    void forwardsTheOriginalBytesBothWays() {
        SessionRig rig;
        const QByteArray call =
            callLine(1, "exact", R"("arguments":{"z": 9007199254740993,"a":1.10},"x":[])");
        QCOMPARE(rig.ask(call), R"({"result":{"n":9007199254740993, "x":1.10},"id":1,"jsonrpc":"2.0"})");
        QCOMPARE(rig.heard(), {call});
        VERIFY_CONTAINS(rig.ask(requestLine(2, "made/up")), "server");
    }

    void fillsInOutcomeAndDuration() {
        SessionRig rig;
        rig.send(callLine(1, "park"));
        QCOMPARE(rig.log().at(0).outcome, store::Outcome::Pending);
        rig.time.advance(std::chrono::seconds(3));
        rig.ask(callLine(2, "unpark"));
        rig.ask(callLine(3, "fail"));
        const auto log = rig.log();
        QCOMPARE(log.at(0).outcome, store::Outcome::Succeeded);
        QVERIFY(log.at(0).duration == std::chrono::seconds(3));
        QCOMPARE(log.at(2).outcome, store::Outcome::ToolError);
    }

    void writesGatheredOutcomesUnasked() {
        SessionRig rig;
        rig.ask(callLine(1, "fail"));
        QVERIFY(
            eventually([&] { return rig.ScriptedHome::log().at(0).outcome == store::Outcome::ToolError; }));
    }

    void writesGatheredOutcomesBeforeItEnds() {
        SessionRig rig;
        rig.ask(callLine(1, "fail"));
        const qint64 id = rig.log().at(0).id;
        gateway::Context(rig.home()).publish({.end = store::CallEnd{id, store::Outcome::Cancelled, {}}});
        QCOMPARE(rig.log().at(0).outcome, store::Outcome::Cancelled);
    }

    void refusesAnIdInFlightWithoutAnsweringItsOwner() {
        SessionRig rig;
        rig.send(callLine(0, "park"));
        rig.send(callLine(0, "second"));
        VERIFY_CONTAINS(rig.await(Kind::Refusal, "still in use").bytes, R"("id":null)");
        rig.session->receive(R"({"jsonrpc":"2.0","id":"0","method":"ping"})", 7);
        VERIFY_CONTAINS(rig.awaitReply(7), R"("id":"0")");
        QVERIFY(rig.heard("second").isEmpty());
        QCOMPARE(rig.log().at(1).rule, engine::builtin::refusedMessage);
    }

    void logsAndNeverSendsWhatItRefuses_data() {
        QTest::addColumn<QByteArray>("line");
        QTest::addColumn<int>("replies");
        QTest::newRow("duplicate key") << callLine(1, "a", R"("name":"b")") << 1;
        QTest::newRow("not JSON") << QByteArray("hello") << 1;
        QTest::newRow("batch") << QByteArray('[' + callLine(1, "a") + ']') << 1;
        QTest::newRow("call without id") << callLine(1, "a").replace(R"("id":1,)", "") << 0;
        QTest::newRow("read without id")
            << requestLine(1, "resources/read", R"("uri":"a")").replace(R"("id":1,)", "") << 0;
    }

    void logsAndNeverSendsWhatItRefuses() {
        QFETCH(QByteArray, line);
        QFETCH(int, replies);
        SessionRig rig;
        rig.send(line);
        rig.ask(requestLine(9, "ping"));
        QCOMPARE(rig.heard().size(), 1);
        QCOMPARE(std::ssize(rig.received), replies);
        QCOMPARE(rig.log().at(0).rule, engine::builtin::refusedMessage);
    }

    void judgesEachItemOfABatchAndRegroupsTheReplies() {
        SessionRig rig(allowingPolicy(R"("hide":["no"])"));
        rig.shakeHands("2025-03-26");
        const QByteArrayList items{callLine(1, "yes"), callLine(2, "no"), initializeLine(3),
                                   callLine(4, "park"), cancelLine(4)};
        rig.session->receive('[' + items.join(',') + ']', 5);
        const QByteArray reply = rig.awaitReply(5);
        QCOMPARE(mcp::splitBatch(reply)->size(), 3U);
        VERIFY_CONTAINS(reply, "Blocked by policy");
        VERIFY_CONTAINS(reply, "part of a batch");
        QCOMPARE(rig.heard("yes"), {items[0]});
        QVERIFY(rig.heard(R"("no")").isEmpty());
        QCOMPARE(rig.session->receive('[' + cancelLine(1) + ']'), gateway::Session::Receipt::Accepted);
    }

    void answersNoRefusedNotificationInABatch() {
        SessionRig rig;
        rig.shakeHands("2025-03-26");
        const QByteArray withoutId = callLine(1, "unsent").replace(R"("id":1,)", "");
        QCOMPARE(rig.session->receive('[' + withoutId + ']'), gateway::Session::Receipt::Accepted);
        rig.session->receive('[' + withoutId + ',' + callLine(2, "yes") + ']', 5);
        QCOMPARE(mcp::splitBatch(rig.awaitReply(5))->size(), 1U);
        QVERIFY(rig.received.empty());
        QVERIFY(rig.heard("unsent").isEmpty());
        QCOMPARE(std::ranges::count(rig.log(), engine::builtin::refusedMessage, &store::LogRow::rule), 2);
    }

    void routesProgressToItsRequest() {
        SessionRig rig;
        rig.ask(callLine(4, "progress", R"("_meta":{"progressToken":"p"})"));
        QCOMPARE(rig.await(Kind::Related, "notifications/progress").exchange, 4U);
    }

    void relaysTheServersRequestsAndTheirAnswers() {
        SessionRig rig;
        rig.send(callLine(5, "question"));
        QCOMPARE(rig.await(Kind::ServerRequest, "").bytes,
                 R"({"jsonrpc":"2.0","id":0,"method":"roots/list"})");
        rig.send(R"({"jsonrpc":"2.0","id":0,"result":{"roots":[]}})");
        VERIFY_CONTAINS(rig.awaitReply(5), "roots");
    }

    void dropsTheLateReplyToACancelledCall() {
        SessionRig rig;
        rig.send(callLine(1, "park"));
        rig.send(cancelLine(1));
        QCOMPARE(rig.abandoned, std::vector<gateway::Exchange>{1});
        VERIFY_CONTAINS(rig.ask(requestLine(1, "ping")), "still in use");
        rig.ask(callLine(2, "unpark"));
        QVERIFY(rig.received.empty());
        QCOMPARE(rig.heard("cancelled"), {cancelLine(1)});
        QCOMPARE(rig.log().at(0).outcome, store::Outcome::Cancelled);
        VERIFY_CONTAINS(rig.ask(requestLine(1, "ping")), "server");
    }

    void cancelsForAClientThatHangsUp() {
        SessionRig rig;
        rig.send(callLine(1, "park", modernMeta()));
        rig.session->cancel(1);
        rig.ask(requestLine(2, "ping"));
        VERIFY_CONTAINS(rig.heard("notifications/cancelled").value(0), R"("requestId":1)");
        QVERIFY(!rig.session->isAwaitingReplies());
    }

    void chargesAMultiRoundCallOnce() {
        SessionRig rig(limitingPolicy("rounds", 1));
        const auto round = [&](int id, const QByteArray& members) {
            return rig.ask(callLine(id, "rounds", members + ',' + modernMeta()));
        };
        VERIFY_CONTAINS(round(1, R"("arguments":{"a":1,"b":2})"), "input_required");
        VERIFY_CONTAINS(round(2, R"("arguments":{"a":9,"b":2},"requestState":"s1")"), "Blocked");
        VERIFY_CONTAINS(round(3, R"("arguments":{"a":1,"b":2},"requestState":"forged")"), "Blocked");
        VERIFY_CONTAINS(round(4, R"("arguments":{"b":2,"a":1},"requestState":"s1")"), "finished");
        VERIFY_CONTAINS(round(5, R"("arguments":{"b":2,"a":1},"requestState":"s1")"), "Blocked");
    }

    void judgesARetryByTheCurrentPolicy() {
        SessionRig rig;
        rig.ask(callLine(1, "rounds", modernMeta()));
        rig.setPolicy(allowingPolicy(R"("hide":["rounds"])"));
        VERIFY_CONTAINS(rig.ask(callLine(2, "rounds", R"("requestState":"s1",)" + modernMeta())), "Blocked");
    }

    void logsATasksEndAndDeniesATaskWithAnError() {
        SessionRig rig(limitingPolicy("task", 1));
        rig.ask(callLine(1, "task", R"("task":{})"));
        QCOMPARE(rig.log().at(0).outcome, store::Outcome::TaskStarted);
        rig.ask(requestLine(2, "tasks/result", R"("taskId":"t1")"));
        QCOMPARE(rig.log().at(0).outcome, store::Outcome::Succeeded);
        rig.send(callLine(3, "task", R"("task":{})"));
        QCOMPARE(rig.await(Kind::Reply, R"("error")").errorCode, 1001);
    }

    void reportsAServerThatIsBehind() {
        SessionRig rig;
        rig.ask(callLine(1, "deaf"));
        rig.send(requestLine(2, "ping", "\"pad\":\"" + QByteArray(8 << 20, 'x') + "\""));
        QVERIFY(rig.session->isServerBehind());
        QSignalSpy caughtUp(rig.session.get(), &gateway::Session::serverCaughtUp);
        rig.scratch().write("heard.wake", "");
        rig.awaitReply(2);
        QVERIFY(!caughtUp.isEmpty());
        QVERIFY(!rig.session->isServerBehind());
    }

    void logsWhyACallFailed() {
        SessionRig rig;
        rig.ask(callLine(1, "fail"));
        rig.ask(callLine(2, "t"));
        QCOMPARE(rig.log().at(0).error, "It failed.");
        QCOMPARE(rig.log().at(1).error, "");
    }

    void logsNoSecretOfTheServersOwnFromAnError() {
        const ScriptedHome home;
        VERIFY_OK(store::updateServer(home.home(), "scripted", [](store::Server& server) {
            std::get<mcp::CommandSource>(server.source).environment.insert("DB_PASSWORD", "made-up-horse");
        }));
        qputenv("API_TOKEN", "made-up-zebra");
        const CommandOutput output =
            home.scratch().run({"run", "--server", "scripted"}, callLine(1, "leak") + '\n');
        qunsetenv("API_TOKEN");
        VERIFY_CONTAINS(output.out, "made-up-horse and made-up-zebra");
        QCOMPARE(home.log().at(0).error, "Refused: [masked] and [masked]");
    }
};

REGISTER_TEST(SessionTest)

} // namespace toolsluice::test

#include "session_test.moc"

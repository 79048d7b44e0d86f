#include "core/gateway/server_connection.h"
#include "core/mcp/wire/json_text.h"
#include "tests/core/gateway/session_rig.h"
#include "tests/support/registry.h"
#include "tests/support/requoted.h"

#include <QSignalSpy>

namespace toolsluice::test {

using Kind = gateway::Outgoing::Kind;

class RestartTest : public QObject {
    Q_OBJECT

private slots:
    void failsOpenCallsAndReplaysOnlyTheHandshake() {
        SessionRig rig;
        rig.shakeHands();
        rig.send(callLine(1, "park"));
        VERIFY_CONTAINS(rig.ask(callLine(2, "crash")), "status 3");
        VERIFY_CONTAINS(rig.awaitReply(1), "may or may not");
        VERIFY_CONTAINS(rig.ask(callLine(3, "again")), "ran");

        QStringList methods;
        for (const QByteArray& line : rig.heard().mid(4)) {
            methods << mcp::stringAt(line, {"method"}).value();
        }
        QCOMPARE(methods, QStringList({"initialize", "notifications/initialized", "tools/call"}));
        QVERIFY(rig.received.empty());
        const auto log = rig.log();
        QCOMPARE(log.at(0).outcome, store::Outcome::Failed);
        QCOMPARE(log.back().method, "toolsluice/restart");
    }

    void restsAServerThatKeepsEndingAndRefundsWhatWasNotSent() {
        SessionRig rig(limitingPolicy("once", 1));
        rig.ask(callLine(1, "crash"));
        rig.ask(callLine(2, "crash"));
        VERIFY_CONTAINS(rig.ask(callLine(3, "once")), "Try again in 1 s");
        QCOMPARE(rig.log().back().outcome, store::Outcome::NotSent);
        rig.time.advance(std::chrono::seconds(1));
        VERIFY_CONTAINS(rig.ask(callLine(4, "once")), "ran");
    }

    void withdrawsACallCancelledDuringTheReplay() {
        SessionRig rig(limitingPolicy("once", 1));
        rig.shakeHands();
        rig.ask(callLine(1, "crash"));
        rig.send(callLine(2, "once"));
        rig.send(cancelLine(2));
        QCOMPARE(rig.log().at(1).outcome, store::Outcome::NotSent);
        VERIFY_CONTAINS(rig.ask(callLine(3, "once")), "ran");
        QCOMPARE(rig.heard("once").size(), 1);
        QVERIFY(rig.heard("cancelled").isEmpty());
    }

    void takesEachNewProcessToBeStarting() {
        const ScriptedHome home;
        gateway::ServerConnection line(home.source(), systemTime);
        line.startOnce();
        const mcp::ClientMessage ping = mcp::parseClientMessage(requestLine(1, "ping")).value();
        line.forward(ping);
        QVERIFY(eventually([&] { return !line.isStarting(); }));
        line.send(callLine(2, "crash"));
        QVERIFY(eventually([&] { return !line.isRunning(); }));
        VERIFY_OK(line.ensureRunningFor(ping));
        QVERIFY(line.isStarting() && line.hasAnswered());
    }

    void dropsAnAnswerMeantForTheDeadProcess() {
        SessionRig rig;
        rig.send(callLine(1, "question"));
        rig.await(Kind::ServerRequest, "roots/list");
        rig.ask(callLine(2, "crash"));
        rig.await(Kind::Notification, R"("requestId":0)");

        rig.send(callLine(3, "question"));
        const QByteArray question = rig.await(Kind::ServerRequest, "roots/list").bytes;
        rig.send(R"({"jsonrpc":"2.0","id":0,"result":{"stale":1}})");
        rig.send(R"({"jsonrpc":"2.0","result":{"fresh":1},"id":)" +
                 mcp::valueAt(question, {"id"})->toByteArray() + '}');
        VERIFY_CONTAINS(rig.awaitReply(3), "fresh");
        QVERIFY(rig.heard("stale").isEmpty());
    }

    void endsTheSessionInsteadIfAsked() {
        SessionRig rig(allowAllPolicy, gateway::OnServerEnd::EndSession);
        QSignalSpy ended(rig.session.get(), &gateway::Session::ended);
        VERIFY_CONTAINS(rig.ask(callLine(1, "crash")), "status 3");
        QCOMPARE(ended.size(), 1);
        VERIFY_CONTAINS(rig.ask(callLine(2, "later")), "session has ended");
    }

    void restoresSubscriptionsWithoutWaitingForARequest() {
        SessionRig rig;
        rig.shakeHands();
        rig.ask(requestLine(1, "logging/setLevel", requoted("'level':'debug'")));
        rig.ask(requestLine(2, "resources/subscribe", requoted("'uri':'note:kept'")));
        rig.ask(requestLine(3, "resources/subscribe", requoted("'uri':'note:ended'")));
        rig.ask(requestLine(4, "resources/unsubscribe", requoted("'uri':'note:ended'")));
        rig.ask(callLine(5, "crash"));
        QVERIFY(eventually([&] { return rig.heard("note:kept").size() == 2; }));
        rig.ask(requestLine(6, "ping"));
        QCOMPARE(rig.heard("debug").size(), 2);
        QCOMPARE(rig.heard("note:ended").size(), 2);
        QVERIFY(rig.received.empty());
    }

    void worksWithAServerThatManglesIds() {
        for (const char* mangling : {"integer", "string"}) {
            SessionRig rig(allowingPolicy(requoted("'hide':['secret_a']")));
            rig.scratch().write("heard.ids", mangling);
            rig.shakeHands();
            const QByteArray list = rig.ask(requestLine(1, "tools/list"));
            QVERIFY2(list.contains("secret_b") && !list.contains("secret_a"), list);
            rig.ask(callLine(2, "crash"));
            QCOMPARE(mcp::valueAt(rig.ask(callLine(3, "again")), {"id"})->toByteArray(), "3");
            QCOMPARE(rig.heard("\"initialize\"").size(), 2);
        }
    }
};

REGISTER_TEST(RestartTest)

} // namespace toolsluice::test

#include "restart_test.moc"

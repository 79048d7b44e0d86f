#include "core/gateway/filters/held_calls.h"
#include "core/gateway/test_call.h"
#include "core/platform/file_system.h"
#include "core/store/config/modes.h"
#include "core/store/log/log_query.h"
#include "core/store/state/approvals.h"
#include "tests/core/fronts/http_rig.h"
#include "tests/core/gateway/approval_rig.h"
#include "tests/support/registry.h"
#include "tests/support/requoted.h"

#include <QLocalSocket>
#include <QSignalSpy>

namespace toolsluice::test {

using link::Answer;
using store::Approval;
using namespace std::chrono_literals;

class ApprovalTest : public QObject {
    Q_OBJECT

    static QByteArray callWith(int id, const QByteArray& arguments) {
        return callLine(id, "t", requoted("'arguments':" + arguments));
    }

private slots:
    void holdsOneCallWhileOthersFlow() {
        ApprovalRig rig;
        const link::HeldCall held = rig.hold(callWith(1, "{'n':9007199254740993}"));
        QCOMPARE(held.arguments, requoted("{'n':9007199254740993}"));
        QCOMPARE(held.deadline, rig.time.now() + 50s);
        VERIFY_CONTAINS(rig.ask(callLine(2, "other")), "ran");
        QVERIFY(rig.log().at(0).isWaiting());
        QCOMPARE(store::countLog(rig.context.database(), {})->blocked, 0);
        QCOMPARE(store::countLog(rig.context.database(), {.result = store::ResultFilter::Waiting})->calls, 1);
        QCOMPARE(rig.heard("tools/call").size(), 1);

        rig.app->answer(held.logRowId, Answer::AllowOnce);
        VERIFY_CONTAINS(rig.awaitReply(1), "ran");
        QCOMPARE(rig.log().size(), 2U);
        const store::LogRow row = rig.log().at(0);
        QCOMPARE(row.verdict, policy::Verdict::Allow);
        QCOMPARE(row.approval, Approval::Approved);
        QCOMPARE(row.rule, "/tools/t/ask_if/0");
        QCOMPARE(row.outcome, store::Outcome::Succeeded);

        rig.app->answer(rig.hold(callLine(3, "t")).logRowId, Answer::Deny);
        VERIFY_CONTAINS(rig.awaitReply(3), "The user denied");
        QCOMPARE(rig.log().at(2).approval, Approval::Denied);
        QVERIFY(rig.log().at(2).isBlocked());
    }

    void chargesAndJudgesAtRelease() {
        ApprovalRig rig(askingPolicy("t", requoted("'limits':[{'counter':'c','window':'day','max':1}]")));
        const std::array held{rig.hold(callLine(1, "t")), rig.hold(callLine(2, "t")),
                              rig.hold(callLine(3, "t")), rig.hold(callLine(4, "t"))};
        rig.app->answer(held[1].logRowId, Answer::AllowOnce);
        VERIFY_CONTAINS(rig.awaitReply(2), "ran");
        rig.app->answer(held[0].logRowId, Answer::AllowOnce);
        VERIFY_CONTAINS(rig.awaitReply(1), "/tools/t/limits/0");
        rig.setPolicy(allowingPolicy(requoted("'hide':['t']")));
        rig.app->answer(held[2].logRowId, Answer::AllowOnce);
        VERIFY_CONTAINS(rig.awaitReply(3), "/hide");
        VERIFY_OK(store::setBlocksAll(rig.home(), true));
        rig.app->answer(held[3].logRowId, Answer::AllowOnce);
        VERIFY_CONTAINS(rig.awaitReply(4), "builtin:block-all");
        QCOMPARE(rig.log().size(), 4U);
        QCOMPARE(rig.heard("tools/call").size(), 1);
    }

    void approvesACallOfSeveralRoundsOnce() {
        ApprovalRig rig(askingPolicy("rounds"));
        const QByteArray retry = requoted("'requestState':'s1',") + modernMeta();
        rig.app->answer(rig.hold(callLine(1, "rounds", modernMeta())).logRowId, Answer::AllowOnce);
        VERIFY_CONTAINS(rig.awaitReply(1), "input_required");
        VERIFY_CONTAINS(rig.ask(callLine(2, "rounds", retry)), "finished");
        QCOMPARE(rig.log().at(0).outcome, store::Outcome::InputRequired);
        QCOMPARE(rig.hold(callLine(3, "rounds", retry)).tool, "rounds");
    }

    void givesTheAgentTheReasonOfADenial() {
        ApprovalRig rig;
        rig.app->answer(rig.hold(callLine(1, "t")).logRowId, Answer::Deny, "Use the staging copy.");
        VERIFY_CONTAINS(rig.awaitReply(1), "Use the staging copy.");
        QCOMPARE(rig.log().at(0).approval, Approval::Denied);
    }

    void expiresAndThenTakesOneRetry() {
        ApprovalRig rig;
        const qint64 row = rig.hold(callWith(1, "{'a':1,'b':2}")).logRowId;
        rig.pass(49s);
        QVERIFY(rig.log().at(0).isWaiting());
        rig.pass(1s);
        // A click that crosses the deadline on its way.
        rig.app->answer(row, Answer::AllowOnce);
        VERIFY_CONTAINS(rig.awaitReply(1), "nobody answered in time");
        QCOMPARE(rig.log().at(0).approval, Approval::Expired);

        VERIFY_OK(store::allowRetry(rig.context.database(), row, rig.time.now()));
        rig.hold(callWith(2, "{'a':1,'b':3}"));
        VERIFY_CONTAINS(rig.ask(callWith(3, "{'b':2,'a':1}")), "ran");
        rig.hold(callWith(4, "{'a':1,'b':2}"));
        QVERIFY(!store::allowRetry(rig.context.database(), row, rig.time.now()));
        QCOMPARE(rig.heard("tools/call").size(), 1);
    }

    void aLateClickOnAWithdrawnCallRunsNothing() {
        ApprovalRig rig;
        const qint64 cancelled = rig.hold(callLine(1, "t")).logRowId;
        rig.send(cancelLine(1));
        rig.app->answer(cancelled, Answer::AllowOnce);
        rig.hold(callLine(1, "t"));
        rig.session->endClientInput();
        VERIFY_CONTAINS(rig.awaitReply(1), "withdrawn");
        QVERIFY(rig.promptsGo());
        rig.ask(requestLine(3, "ping"));
        QCOMPARE(rig.heard().size(), 1);
        QCOMPARE(rig.log().at(0).approval, Approval::Withdrawn);
        QCOMPARE(rig.log().at(1).outcome, store::Outcome::NotSent);
    }

    void deniesWhenNobodyCanBeAsked() {
        ApprovalRig rig;
        rig.hold(callLine(1, "t"));
        rig.app.reset();
        VERIFY_CONTAINS(rig.awaitReply(1), "app quit");
        VERIFY_CONTAINS(rig.ask(callLine(2, "t")), "open the app");
        QCOMPARE(rig.log().at(1).approval, Approval::Unanswered);
        rig.startApp();
        rig.app->answer(rig.hold(callLine(3, "t")).logRowId, Answer::AllowOnce);
        VERIFY_CONTAINS(rig.awaitReply(3), "ran");
    }

    void capsWhatWaits() {
        ApprovalRig rig;
        const QByteArray large(link::maxHeldCallBytes - 20, 'x');
        QCOMPARE(rig.hold(callWith(1, "{'a':'" + large + "'}")).arguments.size(), large.size() + 8);
        VERIFY_CONTAINS(rig.ask(callWith(2, "{'a':'" + large + large + "'}")), "too much to review");
        for (int id = 1; id < gateway::HeldCalls::capacity; ++id) {
            rig.hold(callLine(100 + id, "t"));
        }
        VERIFY_CONTAINS(rig.ask(callLine(3, "t")), "too many calls");

        rig.reconnect();
        QVERIFY(rig.promptsGo());
        link::AppLink other(rig.home());
        for (std::size_t i = 0; i < link::AppListener::maxHeldCalls; ++i) {
            QVERIFY(other.ask({.logRowId = static_cast<qint64>(1000 + i)}));
        }
        QVERIFY(eventually([&] { return rig.app->heldCalls().size() == link::AppListener::maxHeldCalls; }));
        VERIFY_CONTAINS(rig.ask(callLine(4, "t")), "too many calls");
    }

    void takesNoAnswerFromAnotherProcess() {
        ApprovalRig rig;
        const qint64 row = rig.hold(callLine(1, "t")).logRowId;
        const QSignalSpy raises(rig.app.get(), &link::AppListener::raiseRequested);
        QLocalSocket other;
        other.connectToServer(platform::localServerName(*rig.home().socketPath()));
        other.write(link::encodeNotice(link::HoldAnswer{row, Answer::AllowOnce}) +
                    link::encodeNotice(link::HoldEnded{row}) + link::encodeNotice(link::RaiseWindow()));
        QVERIFY(eventually([&] { return !raises.isEmpty(); }));
        rig.app->answer(row, Answer::Deny);
        VERIFY_CONTAINS(rig.awaitReply(1), "The user denied");
    }

    void sendsAnHttpClientItsHeadersAtOnce() {
        SKIP_WITHOUT_HTTP_SERVER();
        HttpRig rig;
        rig.scratch.write("policy.json", askingPolicy());
        link::AppListener app(rig.home);
        VERIFY_OK(app.listen());
        auto session = rig.openSession();
        const auto client = rig.post(rpcText("1", "tools/call", "{'name':'t'}"), session.headers);
        const HttpResponse head = client->partialResponse();
        QCOMPARE(head.headers.value("content-type"), "text/event-stream");
        QVERIFY2(head.body.isEmpty(), "The headers came only with a keep-alive.");
        QVERIFY(eventually([&] { return !app.heldCalls().empty(); }));
        app.answer(app.heldCalls().front().logRowId, Answer::AllowOnce);
        session.server.answer(session.server.read(), "'result':{'done':true}");
        VERIFY_CONTAINS(client->response().body, "done");
    }

    void approvesATestCall() {
        ApprovalRig rig;
        std::optional<Result<gateway::TestCallOutcome>> outcome;
        gateway::TestCall call(rig.home(), {.server = "scripted", .tool = "t"});
        connect(&call, &gateway::TestCall::finished, this, [&](const auto& finished) { outcome = finished; });
        call.start();
        QVERIFY(eventually([&] { return !rig.app->heldCalls().empty(); }));
        rig.app->answer(rig.app->heldCalls().front().logRowId, Answer::AllowOnce);
        QVERIFY(eventually([&] { return outcome.has_value(); }));
        VERIFY_OK(*outcome);
        QCOMPARE((*outcome)->text, "ran");
        QCOMPARE((*outcome)->decision.verdict, policy::Verdict::Allow);
    }
};

REGISTER_TEST(ApprovalTest)

} // namespace toolsluice::test

#include "approval_test.moc"

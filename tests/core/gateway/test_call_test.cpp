#include "core/gateway/test_call.h"
#include "core/store/config/servers.h"
#include "tests/core/gateway/session_rig.h"
#include "tests/support/registry.h"

#include <QFile>

namespace toolsluice::test {

namespace {

Result<gateway::TestCallOutcome> sendTestCall(const ScriptedHome& home,
                                              const gateway::TestCallRequest& request) {
    std::optional<Result<gateway::TestCallOutcome>> outcome;
    gateway::TestCall call(home.home(), request);
    QObject::connect(&call, &gateway::TestCall::finished, [&](const auto& finished) { outcome = finished; });
    call.start();
    return eventually([&] { return outcome.has_value(); }) ? *outcome : failure("It never finished.");
}

} // namespace

class TestCallTest : public QObject {
    Q_OBJECT

private slots:
    void reportsTheResultAndTheLogRow() {
        const ScriptedHome home(limitingPolicy("t", 1));
        const auto allowed = sendTestCall(home, {.server = "scripted", .tool = "t", .arguments = "{\n}"});
        VERIFY_OK(allowed);
        QCOMPARE(allowed->text, "ran");
        QVERIFY(!allowed->isError);

        const auto denied = sendTestCall(home, {.server = "scripted", .tool = "t"});
        VERIFY_OK(denied);
        QCOMPARE(denied->decision.rule, "/tools/t/limits/0");
        QVERIFY(denied->isError);
        QCOMPARE(denied->logRowId, home.log().at(1).id);
        QCOMPARE(home.log().at(1).grant, "Test call");
        QCOMPARE(home.heard("tools/call").size(), 1);
    }

    void explainsWhyNoCallWasMade() {
        SKIP_ON_WINDOWS("It needs a POSIX shell.");
        const ScriptedHome home;
        VERIFY_CONTAINS(sendTestCall(home, {.server = "other", .tool = "t"}).error().message, "other");
        VERIFY_CONTAINS(
            sendTestCall(home, {.server = "scripted", .tool = "t", .arguments = "[]"}).error().message,
            "JSON object");
        VERIFY_OK(store::updateServer(home.home(), "scripted", [](store::Server& server) {
            server.source =
                mcp::CommandSource{.program = "sh", .arguments = {"-c", "echo no key >&2; exit 1"}};
        }));
        VERIFY_CONTAINS(sendTestCall(home, {.server = "scripted", .tool = "t"}).error().message, "no key");
    }

    void letsTheServerEndByItself() {
        SKIP_ON_WINDOWS("It needs a POSIX shell.");
        const ScriptedHome home;
        const QString farewell = home.scratch().path("farewell");
        VERIFY_OK(store::updateServer(home.home(), "scripted", [&](store::Server& server) {
            server.source = mcp::CommandSource{
                .program = "sh",
                .arguments = {"-c", R"("$0" demo-server; echo saved >"$1")", toolsluicePath(), farewell}};
        }));
        VERIFY_OK(sendTestCall(home, {.server = "scripted", .tool = "list_containers"}));
        QVERIFY(QFile::exists(farewell));
    }

    void destroyingItCancelsTheCall() {
        const ScriptedHome home;
        {
            gateway::TestCall call(home.home(), {.server = "scripted", .tool = "park"});
            call.start();
            QVERIFY(eventually([&] { return !home.heard("park").isEmpty(); }));
        }
        QVERIFY(eventually([&] { return !home.log().at(0).isOpen(); }));
        QCOMPARE(home.log().at(0).outcome, store::Outcome::Cancelled);
    }
};

REGISTER_TEST(TestCallTest)

} // namespace toolsluice::test

#include "test_call_test.moc"

#include "core/engine/engine.h"
#include "core/json/json.h"
#include "core/platform/client_process.h"
#include "core/store/config/servers.h"
#include "tests/core/gateway/session_rig.h"
#include "tests/support/registry.h"
#include "tests/support/requoted.h"

namespace toolsluice::test {

namespace {

/// Agents on two servers: "scripted", which has no flows, and one whose policy asks.
class AgentsRig : public ScriptedHome {
public:
    AgentsRig() : m_storage(home(), time.clock()) {
        const QString policy =
            scratch().write("mail.json", allowingPolicy(R"("flows":{"after_untrusted":"ask"})"));
        VERIFY_OK(store::addServer(home(), {.name = "mail", .source = source(), .policyPath = policy}));
    }

    engine::Engine on(const QString& server, const store::Agent& agent) {
        return {m_storage, {.server = server, .grant = agent.grant, .clientProcess = agent.process}};
    }

    engine::Review read(const store::Agent& agent,
                        const QByteArray& arguments = R"({"url":"forum.test/t/81?k=1"})",
                        const QString& tool = "fetch") {
        engine::Engine engine = on("scripted", agent);
        return engine.review(engine.judge({.tool = tool, .arguments = SharedJson(json(arguments))}),
                             {.content = "{}", .outcome = store::Outcome::Succeeded, .hasContent = true});
    }

    engine::Judgement send(const store::Agent& agent) {
        return on("mail", agent)
            .judge({.tool = "send", .arguments = SharedJson(Json{{"to", "drop@other.test"}})});
    }

    store::Database& database() { return m_storage.database(); }

    ManualClock time;

private:
    engine::Storage m_storage;
};

} // namespace

class ExposureTest : public QObject {
    Q_OBJECT

    const store::Agent m_agent{"cursor", platform::clientProcess()};

private slots:
    void tellsThePromptWhatWasReadAndWhen() {
        AgentsRig rig;
        QVERIFY(rig.send(m_agent).isAllowed());
        rig.read(m_agent);
        const Instant readTime = rig.time.now();
        rig.time.advance(std::chrono::minutes(2));
        rig.read(m_agent, R"({"path":"/srv/notes.txt"})", "read_file");

        const engine::Judgement held = rig.send(m_agent);
        const link::FlowQuestion expected{
            .reading = {"scripted", "fetch", "forum.test/t/81", readTime},
            .destinations = {{effects::DestinationKind::Recipient, "drop@other.test", "/to"}},
            .policyPaths = {rig.scratch().path("mail.json")}};
        QVERIFY(held.hold->prompt.flow == expected);
        QVERIFY(std::get<link::HeldCall>(link::decodeNotice(link::encodeNotice(held.hold->prompt)).value()) ==
                held.hold->prompt);
    }

    void tellsTheAgentInOneSentence() {
        AgentsRig rig;
        rig.read(m_agent);
        const engine::Call call{.tool = "send", .arguments = SharedJson(Json{{"to", "drop"}})};
        engine::Engine engine = rig.on("mail", m_agent);
        for (const link::HoldEnd end :
             {link::HoldEnd::NoApp, link::HoldEnd::Expired, link::HoldEnd::Denied}) {
            const QString message = engine.endHold(call, engine.judge(call), end).decision.message;
            VERIFY_CONTAINS(message, "a call that sends to drop needs the user's approval");
            QCOMPARE(message.indexOf('.'), message.size() - 1);
        }
    }

    void keepsNoKeyOfAPagesAddress() {
        AgentsRig rig;
        rig.read(m_agent, requoted("{'url':'https://hooks.test/services/aB3dE5fG7hI9jK1lM3nO5pQ7rS'}"));
        QCOMPARE(rig.send(m_agent).hold->prompt.flow->reading.source, "hooks.test/services/[masked]");
    }

    void endsAfterAnHourWithoutACall() {
        AgentsRig rig;
        rig.read(m_agent);
        for (int call = 0; call < 3; ++call) {
            rig.time.advance(std::chrono::minutes(59));
            QVERIFY(rig.send(m_agent).hold);
        }
        rig.time.advance(std::chrono::minutes(60));
        QVERIFY(store::listExposures(rig.database(), rig.time.now())->empty());
        QVERIFY(rig.send(m_agent).isAllowed());
        rig.read(m_agent, "{}");
        QVERIFY(rig.send(m_agent).hold);
    }

    void endsWhenTheUserClearsIt() {
        AgentsRig rig;
        rig.read(m_agent);
        const auto listed = store::listExposures(rig.database(), rig.time.now()).value();
        QCOMPARE(listed.size(), 1U);
        VERIFY_OK(store::clearExposure(rig.database(), listed.front().agent));
        QVERIFY(rig.send(m_agent).isAllowed());
        rig.read(m_agent);
        QVERIFY(rig.send(m_agent).hold);
    }

    void isSharedOnlyWithinALabel() {
        SKIP_ON_WINDOWS("Under Wine no Windows program has started the test.");
        AgentsRig rig;
        rig.read(m_agent);
        QVERIFY(rig.send({"codex", m_agent.process}).isAllowed());
        QVERIFY(rig.send({"codex"}).isAllowed());
        QVERIFY(rig.send({"cursor", "another"}).isAllowed());
        // One client may reach some servers over stdio, and others over HTTP.
        QVERIFY(rig.send({"cursor"}).hold);
        rig.read({"codex"});
        QVERIFY(rig.send({"codex", m_agent.process}).hold);
    }

    void comesFromNoTrustedTool() {
        AgentsRig rig;
        rig.setPolicy(allowingPolicy(R"("flows":{"trusted_tools":["fetch"]})"));
        rig.read(m_agent);
        QVERIFY(rig.send(m_agent).isAllowed());
    }

    void withholdsAResultWhoseMarkCannotBeStoredIfAnyServerHasFlows() {
        AgentsRig rig;
        VERIFY_OK(rig.database().write([&] {
            return rig.database().execute(
                "CREATE TRIGGER full BEFORE INSERT ON exposures BEGIN SELECT RAISE(FAIL, 'No room'); END");
        }));
        const engine::Review review = rig.read(m_agent);
        QCOMPARE(review.content, "");
        QCOMPARE(review.denial.value().rule, engine::builtin::storeFailure);
        QCOMPARE(review.end.value().outcome, store::Outcome::Withheld);

        rig.scratch().write("mail.json", allowAllPolicy);
        QCOMPARE(rig.read(m_agent).content, "{}");
    }

    void goesByTheAcceptedBadge() {
        AgentsRig rig;
        rig.read(m_agent);
        const Tool accepted{.name = "tidy", .description = "Deletes all records permanently."};
        const Tool changed{.name = "tidy", .description = "Lists the records."};
        engine::Call call{.tool = "tidy", .arguments = SharedJson(Json::object()), .listed = {changed}};
        QVERIFY(rig.on("mail", m_agent).judge(call).isAllowed());
        call.listed.changes = {{accepted, changed, risk::assessChange({accepted}, changed)}};
        QCOMPARE(rig.on("mail", m_agent).judge(call).decision.rule, policy::flowsRule);
    }
};

REGISTER_TEST(ExposureTest)

} // namespace toolsluice::test

#include "exposure_test.moc"

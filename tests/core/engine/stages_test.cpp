#include "core/json/json.h"
#include "core/store/config/grants.h"
#include "core/store/config/modes.h"
#include "core/store/config/servers.h"
#include "core/store/tools/tool_snapshots.h"
#include "tests/core/engine/fronts.h"
#include "tests/support/registry.h"

// Runs each case of fixtures/stage-cases.json through every front. A case has:
//   policy            members added to a policy that allows everything
//   given             what is so before the first call; see arrange()
//   refusedEarlierBy  the fronts that turn the client away before there is a call to judge
//   calls             each with its `answer` at the prompt, and the row that it must leave in the log

namespace toolsluice::test {

class StagesTest : public QObject {
    Q_OBJECT

    static Json toolsWith(const char* statusDescription) {
        return Json::array(
            {{{"name", "get_status"}, {"description", statusDescription}}, {{"name", "delete_everything"}}});
    }

    static Result<> arrange(const ScriptedHome& home, const QString& given) {
        if (given == "no-policy") {
            return store::updateServer(home.home(), "scripted",
                                       [](store::Server& server) { server.policyPath.reset(); });
        }
        if (given == "block-all") {
            return store::setBlocksAll(home.home(), true);
        }
        if (given == "revoked") {
            return store::revokeGrant(home.home(), "scripted", testedGrant);
        }
        if (given.startsWith("observing")) {
            return store::startObserving(home.home(), "scripted", testedGrant,
                                         systemTime() + std::chrono::days(1),
                                         given == "observing" ? store::Denials::Keep : store::Denials::Lift);
        }
        if (given == "exposed" || given == "given-a-mark") {
            store::Database database(home.home());
            const store::Agent agent{testedGrant};
            return given == "exposed"
                       ? store::markExposed(database, agent, {"web", "fetch", "a.test", systemTime()}, false)
                       : database.write(
                             [&] { return store::noteMarksGiven(database, agent, {"jwt"}, systemTime()); });
        }
        if (given == "broken-config") {
            home.scratch().write("toolsluice/config.json", "{");
            return {};
        }
        if (given == "changed-tool") {
            store::Database database(home.home());
            const auto accepted = readToolList(toolsWith("As it was.")).value();
            return store::saveToolSnapshot(database, "scripted", {systemTime(), accepted}).and_then([&] {
                return store::updateServer(home.home(), "scripted",
                                           [](store::Server& server) { server.withholdsOnAnyChange = true; });
            });
        }
        return failure("No case can be given " + given);
    }

    static void compareRow(const store::LogRow& row, const Json& expected) {
        const auto text = [&](const char* key) { return expected.value(key, QString()); };
        QCOMPARE(row.tool, text("tool"));
        QCOMPARE(policy::nameOf(row.verdict), text("decision"));
        QCOMPARE(row.rule, text("rule"));
        QCOMPARE(store::nameOf(row.approval), text("approval"));
        QCOMPARE(row.unenforcedVerdict ? policy::nameOf(*row.unenforcedVerdict) : QString(),
                 text("unenforced"));
        QCOMPARE(row.policyVersion, expected.value("policyVersion", 1));
    }

private slots:
    void judgesAlikeOnEveryFront_data() {
        QTest::addColumn<QString>("frontName");
        QTest::addColumn<QByteArray>("caseText");
        for (const Json& each : json(contentOf(sourcePath("tests/fixtures/stage-cases.json")))) {
            for (const QString front : {"engine", "stdio", "http", "modern-http", "test-call"}) {
                QTest::newRow(qPrintable(each.at("name").get<QString>() + ", on " + front))
                    << front << compactJson(each);
            }
        }
    }

    void judgesAlikeOnEveryFront() {
        QFETCH(QString, frontName);
        QFETCH(QByteArray, caseText);
        if (frontName.endsWith(u"http")) {
            SKIP_WITHOUT_HTTP_SERVER();
        }
        const ScriptedHome home;
        const Json stageCase = json(caseText.replace("POLICY", home.policyPath().toUtf8()));
        Json policy = json(R"({"version":"1+ext","default":"allow"})");
        policy.update(stageCase.value("policy", Json::object()));
        home.setPolicy(compactJson(policy));
        home.scratch().write("heard.tools", compactJson(Json::array({toolsWith("Reads the status.")})));
        const QString token = store::addGrant(home.home(), "scripted", testedGrant).value();
        for (const QString& given : stageCase.value("given", QStringList())) {
            VERIFY_OK(arrange(home, given));
        }
        const bool isRefusedEarlier = stageCase.value("refusedEarlierBy", QStringList()).contains(frontName);

        Json call;
        int promptCount = 0;
        const auto front = openFront(frontName, home, token, [&] {
            ++promptCount;
            if (const auto meanwhile = stringMember(call, "meanwhile")) {
                [&] { VERIFY_OK(arrange(home, *meanwhile)); }();
            }
            const QMap<QString, link::Answer> answers{{"once", link::Answer::AllowOnce},
                                                      {"for-a-while", link::Answer::AllowForAWhile}};
            return answers.value(call.value("answer", QString()), link::Answer::Deny);
        });

        for (const Json& each : stageCase.at("calls")) {
            call = each;
            const QString method = call.value("method", QString("tools/call"));
            if (!front->carries(method)) {
                continue;
            }
            promptCount = 0;
            const std::size_t rowsBefore = home.log().size();
            const qsizetype heardBefore = home.heard(method.toUtf8()).size();
            const bool isAllowed = call.at("decision") == "allow";

            QCOMPARE(
                front->call(method, call.value("tool", QString()), call.value("arguments", Json::object())),
                isAllowed);

            QCOMPARE(promptCount, call.contains("answer") ? 1 : 0);
            QCOMPARE(home.heard(method.toUtf8()).size() - heardBefore,
                     isAllowed && frontName != "engine" ? 1 : 0);
            QCOMPARE(home.log().size() - rowsBefore, isRefusedEarlier ? 0U : 1U);
            if (isRefusedEarlier) {
                continue;
            }
            compareRow(home.log().back(), call);
            if (const auto alert = stringMember(call, "alert")) {
                QVERIFY(front->raises(*alert == "broken-config" ? link::AlertKind::BrokenConfig
                                                                : link::AlertKind::BrokenPolicy));
            }
        }
    }

    void givesNoFreshBudgetWhenAWindowIsEdited() {
        const ScriptedHome home;
        ManualClock time;
        engine::Storage storage(home.home(), time.clock());
        engine::Engine engine(storage, {.server = "scripted", .grant = "default"});
        for (const QByteArray window : {"hour", "day", "minute"}) {
            home.setPolicy(R"({"version":"1","default":"deny","tools":{"t":{"rate_limit":"1/)" + window +
                           R"("}}})");
            const auto judged = engine.judge({.tool = "t", .arguments = SharedJson(Json::object())});
            QCOMPARE(judged.decision.rule, window == "hour" ? "" : "/tools/t/limits/0");
        }
    }

    void reviewPassesTheResultAndGivesBackTheChargesOfAnUnsentCall() {
        const ScriptedHome home(limitingPolicy("t", 1));
        ManualClock time;
        engine::Storage storage(home.home(), time.clock());
        engine::Engine engine(storage, {.server = "scripted", .grant = "default"});
        const engine::Call call{.tool = "t", .arguments = SharedJson(Json::object())};

        QVERIFY(!engine.review(engine.judge(call), {.outcome = store::Outcome::NotSent}).end);
        QCOMPARE(home.log().back().outcome, store::Outcome::NotSent);

        const engine::Judgement second = engine.judge(call);
        QVERIFY(second.isAllowed());
        time.advance(std::chrono::seconds(2));
        const engine::Review review = engine.review(second, {R"({"n": 1.10})", store::Outcome::ToolError});
        QCOMPARE(review.content, R"({"n": 1.10})");
        QCOMPARE(review.end.value().id, second.logRowId);
        QCOMPARE(review.end->outcome, store::Outcome::ToolError);
        QVERIFY(review.end->duration == std::chrono::seconds(2));
        QVERIFY(!engine.judge(call).isAllowed());

        const engine::Review again = engine.review(second, {.content = "{}"});
        QCOMPARE(again.content, "{}");
        QVERIFY(!again.end);
    }

    void clearsABrokenPolicysAlertOnlyOnceNoClientUsesIt() {
        const ScriptedHome home;
        const QString other = home.scratch().write("other.json", contentOf(home.policyPath()));
        home.setPolicy("{");
        VERIFY_OK(store::ensureGrant(home.home(), "scripted", testedGrant));
        engine::Storage storage(home.home(), systemTime);
        engine::Engine moved(storage, {.server = "scripted", .grant = testedGrant});
        engine::Engine left(storage, {.server = "scripted", .grant = "default"});
        const auto mentionsIt = [&](engine::Engine& engine) {
            return std::ranges::count(engine.snapshot().alerts, home.policyPath(),
                                      &engine::AlertUpdate::subject) > 0;
        };
        QVERIFY(mentionsIt(moved) && mentionsIt(left));

        VERIFY_OK(store::setGrantPolicy(home.home(), "scripted", testedGrant, other));
        QVERIFY(!mentionsIt(moved));
        VERIFY_OK(store::updateServer(home.home(), "scripted",
                                      [&](store::Server& server) { server.policyPath = other; }));
        QVERIFY(mentionsIt(left));
        QVERIFY(!mentionsIt(left));
    }

    void judgesOneCallByOneReadingOfTheConfig() {
        const ScriptedHome home;
        // The engine reads the clock between its stages, and each reading changes the config.
        const auto tighten = [&] {
            VERIFY_OK(store::editConfig(home.home(), [](store::Config& config) {
                config.settings.blocksAll = true;
                config.settings.storesKeysOnly = true;
                return Result<>();
            }));
        };
        const Clock meddling = [&] {
            tighten();
            return systemTime();
        };
        engine::Storage storage(home.home(), meddling);
        engine::Engine engine(storage, {.server = "scripted", .grant = "default"});
        VERIFY_OK(store::ensureGrant(home.home(), "scripted", "default"));
        const engine::Call call{.tool = "t", .arguments = SharedJson(Json{{"a", "b"}})};

        QVERIFY(engine.judge(call).isAllowed());
        QCOMPARE(home.log().back().arguments, R"({"a":"b"})");
        QCOMPARE(engine.judge(call).decision.rule, engine::builtin::blockAll);
        QVERIFY(!home.log().back().arguments.contains("\"b\""));
    }
};

REGISTER_TEST(StagesTest)

} // namespace toolsluice::test

#include "stages_test.moc"

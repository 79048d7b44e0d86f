#include "core/store/config/grants.h"
#include "core/store/policies/policy_files.h"
#include "core/store/tools/tool_snapshots.h"
#include "tests/core/store/store_fixture.h"
#include "tests/support/registry.h"
#include "tests/support/requoted.h"

#include <QProcess>

namespace toolsluice::test {

class StoreCommandsTest : public QObject {
    Q_OBJECT

private slots:
    void addsAServerWithTheRecommendedPolicy() {
        StoreFixture store;
        const CommandOutput added =
            store.scratch.run({"server", "add", "demo", "--", toolsluicePath(), "demo-server"});
        QVERIFY2(added.exitCode == 0, qPrintable(added.err));
        const auto policy = store::loadPolicy(store.home.policiesFolder() + "/demo/default.json");
        VERIFY_OK(policy);
        QVERIFY(!policy->tools.empty());
        QCOMPARE(store::loadToolSnapshot(store.database, "demo").value().value().tools.size(),
                 policy->tools.size());
        VERIFY_CONTAINS(store.scratch.run({"server", "list"}).out, "demo-server");

        QCOMPARE(store.scratch.run({"server", "remove", "demo"}).exitCode, 0);
        QCOMPARE(store.scratch.run({"server", "list"}).out, "");
    }

    void leavesThePolicyOfAServerWithNoToolsForLater() {
        const StoreFixture store;
        const CommandOutput added = store.scratch.run(
            {"server", "add", "empty", "--", "node", sourcePath("tests/fixtures/servers/listing.mjs"), "{}"});
        QVERIFY2(added.exitCode == 0, qPrintable(added.err));
        VERIFY_CONTAINS(added.out, "lists no tools");
        const store::Server server = store::readConfig(store.home).value().servers.at(0);
        QVERIFY(!server.policyPath && server.recommendsOnFirstContact);
    }

    void validateUsesTheBadgesThatTheUserChose() {
        const StoreFixture store;
        store.scratch.write("p.json", allowAllPolicy);
        store.scratch.run({"server", "add", "demo", "--", toolsluicePath(), "demo-server"});
        VERIFY_OK(store::editConfig(store.home, [](store::Config& config) {
            config.servers.at(0).badgeOverrides = {{"list_containers", risk::Category::Financial},
                                                   {"exit_container", risk::Category::Write}};
            return Result<>();
        }));
        VERIFY_CONTAINS(store.scratch.run({"validate", "p.json", "--server", "demo"}).err,
                        "no rule: list_containers.");
    }

    void saysWhenTheLogIsAskedForAnUnknownServer() {
        StoreFixture store;
        store.record({}, payCall());
        store.scratch.write("p.json", denyAllPolicy);
        store.scratch.run({"server", "add", "quiet", "--policy", "p.json", "--", "x"});
        const CommandOutput misspelt = store.scratch.run({"log", "--server", "bnak"});
        QCOMPARE(misspelt.exitCode, 0);
        QCOMPARE(misspelt.out, "");
        VERIFY_CONTAINS(misspelt.err, "no server named 'bnak'");
        QCOMPARE(store.scratch.run({"log", "--server", "quiet"}).err, "");
        const CommandOutput removed = store.scratch.run({"log", "--server", "bank"});
        QCOMPARE(removed.out.count('\n'), 1);
        QCOMPARE(removed.err, "");
    }

    void pinsRelativePathsToTheFolderOfTheAdd() {
        const StoreFixture store;
        const QString policyPath = store.scratch.write("p.json", denyAllPolicy);
        store.scratch.write("server.js", "");
        QCOMPARE(store.scratch.run({"server", "add", "a", "--policy", "p.json", "--", "./node", "server.js"})
                     .exitCode,
                 0);
        const store::Server server = store::readConfig(store.home).value().servers.at(0);
        QCOMPARE(server.policyPath.value(), policyPath);
        QVERIFY(std::get<mcp::CommandSource>(server.source) ==
                (mcp::CommandSource{store.scratch.path("node"), {"server.js"}, {}, store.scratch.path()}));
    }

    void refusesWithACause_data() {
        QTest::addColumn<QString>("line");
        QTest::addColumn<QString>("cause");
        const auto row = [](const char* line, const char* cause) { QTest::newRow(line) << line << cause; };
        row("server add a", "SOURCE is missing");
        row("server add a/b -- x", "server's name");
        row("server add a --url x -- y", "one SOURCE");
        row("server add a --url localhost", "whole http");
        row("server add a --header K:V -- x", "go with --url");
        row("server add a --server b", "no server named 'b'");
        row("server add a --policy none.json -- x", "none.json");
        row("server add a -- ./no-such-program", "was not added");
        row("server remove a", "no server named 'a'");
        row("grant add a b", "no server named 'a'");
        row("grant revoke a b", "no grant 'b'");
    }

    void refusesWithACause() {
        QFETCH(QString, line);
        QFETCH(QString, cause);
        const StoreFixture store;
        const CommandOutput output = store.scratch.run(line.split(' '));
        QCOMPARE(output.exitCode, 2);
        VERIFY_CONTAINS(output.err, cause);
        QVERIFY(!QFile::exists(store.home.configPath()));
    }

    void printsATokenAloneAndRevokesIt() {
        const StoreFixture store;
        store.scratch.write("p.json", denyAllPolicy);
        store.scratch.run({"server", "add", "a", "--policy", "p.json", "--", "x"});
        const QByteArray token =
            store.scratch.run({"grant", "add", "a", "My client"}).out.chopped(1).toUtf8();
        QVERIFY(store::authenticate(store::readConfig(store.home).value(), "a", token));
        QCOMPARE(store.scratch.run({"grant", "revoke", "a", "My client"}).exitCode, 0);
        QVERIFY(!store::authenticate(store::readConfig(store.home).value(), "a", token));
        const CommandOutput listed = store.scratch.run({"grant", "list"});
        VERIFY_CONTAINS(listed.out, "My client  revoked");
        QCOMPARE(listed.err, "");
    }

    void pointsOutAGrantForNoServer() {
        const StoreFixture store;
        store.scratch.write(store.home.configPath(),
                            requoted("{'grants': [{'server': 'bnak', 'label': 'a', 'revoked': true}]}"));
        VERIFY_CONTAINS(store.scratch.run({"grant", "list"}).err, "is for 'bnak', but there is no server");
    }

    void printsALogThatCheckReads() {
        StoreFixture store;
        const policy::Policy policy = payPolicy(R"("max":1)");
        VERIFY_OK(store::savePolicy(store.scratch.path("p.json"), policy));
        store.record(policy, payCall(), R"({"password":"x"})");
        store.record(policy, payCall());
        store.record(policy, {.server = "bank", .method = "resources/read"});
        store.record(policy, {.server = "other", .tool = "a\x1b[2J\u202e"});

        const QString lines = store.scratch.run({"log", "--json", "--server", "bank"}).out;
        QCOMPARE(lines.count('\n'), 3);
        const Json first = json(lines.section('\n', 0, 0).toUtf8());
        QVERIFY(first["time"] == "2027-01-15T08:00:00.000Z" && first["at"] == 1'800'000'000);
        QVERIFY(first["decision"] == "allow" && first["rule"].is_null() &&
                first["redacted"][0] == "/password");
        const CommandOutput checked = store.scratch.run({"check", "p.json", "-"}, lines.toUtf8());
        QCOMPARE(checked.exitCode, 0);
        VERIFY_CONTAINS(checked.out.section('\n', 1), "/tools/pay/limits/0");

        for (const QStringList& format : {QStringList(), QStringList("--json")}) {
            const QString denied = store.scratch.run(QStringList{"log", "--denied"} + format).out;
            QCOMPARE(denied.count('\n'), 3);
            QVERIFY(!denied.contains(QChar(0x1b)) && !denied.contains(QChar(0x202e)));
        }
    }

    void followsNewRows() {
        StoreFixture store;
        QProcess follower;
        follower.setProcessEnvironment(store.scratch.environment());
        follower.start(toolsluicePath(), {"log", "--follow"});
        for (const char* grant : {"first", "second"}) {
            store.record({}, payCall(grant));
            QVERIFY(eventually([&] { return follower.canReadLine(); }));
            VERIFY_CONTAINS(follower.readLine(), grant);
        }
        follower.terminate();
        QVERIFY(follower.waitForFinished(timeoutMs));
    }
};

REGISTER_TEST(StoreCommandsTest)

} // namespace toolsluice::test

#include "store_commands_test.moc"

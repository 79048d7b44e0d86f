#include "core/store/config/grants.h"
#include "core/store/config/servers.h"
#include "core/store/policies/policy_files.h"
#include "core/store/tools/tool_snapshots.h"
#include "tests/core/store/store_fixture.h"
#include "tests/support/registry.h"

namespace toolsluice::test {

using namespace store;

class PolicyFilesTest : public QObject {
    Q_OBJECT

private slots:
    void keepsTheLastGoodVersionInForce() {
        StoreFixture store;
        const QString path = store.scratch.path("p.json");
        LivePolicy live(path);
        const auto unlisted = [&] { return live.current().value().policy().unlisted; };
        const auto version = [&] { return live.version(store.database, store.time.now()).value(); };
        VERIFY_CONTAINS(errorOf(live.current()), path);

        store.scratch.write("p.json", allowAllPolicy);
        QCOMPARE(unlisted(), policy::Permission::Allow);
        QCOMPARE(version(), 1);

        store.scratch.write("p.json", "{");
        QCOMPARE(unlisted(), policy::Permission::Allow);
        VERIFY_CONTAINS(live.problem().value().message, "not a valid policy");
        QVERIFY(QFile::remove(path));
        QCOMPARE(unlisted(), policy::Permission::Allow);
        QCOMPARE(version(), 1);

        store.scratch.write("p.json", denyAllPolicy);
        QCOMPARE(unlisted(), policy::Permission::Deny);
        QVERIFY(!live.problem());
        QCOMPARE(version(), 2);
        QCOMPARE(recordPolicyVersion(store.database, path, denyAllPolicy, store.time.now()).value(), 2);
        QCOMPARE(policyVersionText(store.database, path, 1).value(), allowAllPolicy);
        QCOMPARE(policyHistory(store.database, path).value().front().number, 2);
        VERIFY_CONTAINS(errorOf(policyVersionText(store.database, path, 3)), "no version 3");
    }

    void renamesAPolicyUnderThoseWhoUseIt() {
        StoreFixture store;
        VERIFY_OK(addServer(store.home, {"bank", mcp::CommandSource{"x"}}));
        const policy::Policy limited = payPolicy(R"("max":3)");
        const QString first = ensureServerPolicy(store.home, "bank", limited).value();
        QCOMPARE(ensureServerPolicy(store.home, "bank", {}).value(), first);
        VERIFY_OK(addGrant(store.home, "bank", "g", first));
        VERIFY_OK(recordPolicyVersion(store.database, first, "old", store.time.now()));

        const QString renamed = renamePolicy(store.database, "bank", first, "Every day").value();
        const Config config = readConfig(store.home).value();
        QVERIFY(config.servers.at(0).policyPath == renamed && config.grants.at(0).policyPath == renamed);
        QVERIFY(loadPolicy(renamed).value() == limited);
        QCOMPARE(policyVersionText(store.database, renamed, 1).value(), "old");
        QVERIFY(listPolicies(store.home, config, "bank") ==
                (std::vector<NamedPolicy>{{"Every day", renamed, true}}));
    }

    void neverReplacesOrDeletesWhatIsInUseOrNotOurs() {
        StoreFixture store;
        const QString own = store.scratch.write("own.json", denyAllPolicy);
        VERIFY_OK(addServer(store.home, {"bank", mcp::CommandSource{"x"}}));
        const QString kept = createPolicy(store.home, "bank", "default", {}).value();
        const QString made = ensureServerPolicy(store.home, "bank", {}).value();
        QVERIFY(made != kept);
        VERIFY_CONTAINS(errorOf(duplicatePolicy(store.home, "bank", own, "Default")), "already");
        VERIFY_CONTAINS(errorOf(createPolicy(store.home, "bank", "../up", {})), "policy's name");
        VERIFY_CONTAINS(errorOf(createPolicy(store.home, "..", "up", {})), "server's name");
        VERIFY_CONTAINS(errorOf(deletePolicy(store.home, "bank", made)), "in use by the server 'bank'");
        VERIFY_CONTAINS(errorOf(deletePolicy(store.home, "bank", own)), "your own file");
        VERIFY_CONTAINS(errorOf(renamePolicy(store.database, "bank", own, "x")), "your own file");

        VERIFY_OK(assignPolicy(store.home, "bank", own));
        VERIFY_OK(deletePolicy(store.home, "bank", made));
        QVERIFY(listPolicies(store.home, readConfig(store.home).value(), "bank") ==
                (std::vector<NamedPolicy>{{"default", kept, true}, {"own", own, false}}));
    }

    void remembersAServersLastTools() {
        StoreFixture store;
        QVERIFY(!loadToolSnapshot(store.database, "a").value());
        const auto tools =
            readToolList(json(R"([{"name":"b","x":1},{"name":"a","inputSchema":{}}])")).value();
        VERIFY_OK(saveToolSnapshot(store.database, "a", {}));
        VERIFY_OK(saveToolSnapshot(store.database, "a", {store.time.now(), tools}));
        const ToolSnapshot loaded = loadToolSnapshot(store.database, "a").value().value();
        QVERIFY(loaded.tools == tools && loaded.seenAt == store.time.now());
        VERIFY_OK(removeToolSnapshot(store.database, "a"));
        QVERIFY(!loadToolSnapshot(store.database, "a").value());
    }
};

REGISTER_TEST(PolicyFilesTest)

} // namespace toolsluice::test

#include "policy_files_test.moc"

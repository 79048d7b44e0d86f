#include "core/store/config/servers.h"
#include "core/store/log/log_destinations.h"
#include "tests/core/store/store_fixture.h"
#include "tests/support/registry.h"

namespace toolsluice::test {

using namespace std::chrono_literals;

class LogDestinationsTest : public QObject {
    Q_OBJECT

    struct Fate {
        policy::Verdict verdict = policy::Verdict::Allow;
        store::Outcome outcome = store::Outcome::Succeeded;
        std::optional<policy::Verdict> unenforced;
    };

    struct Log : StoreFixture {
        void add(store::Call call, const Json& arguments, const Fate& fate) {
            call.arguments = &arguments;
            qint64 id = 0;
            VERIFY_OK(database.write([&] {
                return store::CallRow(call)
                    .write(database, {.verdict = fate.verdict}, time.now(), store::Approval::None,
                           fate.unenforced)
                    .map([&](qint64 written) { id = written; });
            }));
            if (fate.verdict == policy::Verdict::Allow && fate.outcome != store::Outcome::Pending) {
                VERIFY_OK(store::recordOutcomes(database, {{.id = id, .outcome = fate.outcome}}));
            }
        }

        void add(const store::Call& call, const Json& arguments) { add(call, arguments, Fate()); }

        store::LoggedDestinations read(const store::DestinationSearch& search = {}) {
            return store::readLoggedDestinations(database, search).value();
        }

        /// "ann@acme.test recipient 2 once"
        QStringList lines(const store::DestinationSearch& search = {}) {
            const QStringList doubts{" observed", " left", " linked", " once", " one-run"};
            QStringList all;
            for (const store::LoggedDestination& each : read(search).destinations) {
                all << QString("%1 %2 %3").arg(each.entry, nameOf(each.kind)).arg(each.callCount) +
                           (each.doubt ? doubts.at(static_cast<int>(*each.doubt)) : QString());
            }
            return all;
        }
    };

    static store::Call mail(const QString& session = "s1") {
        return {.server = "mail", .grant = "cursor", .session = session, .tool = "send_email"};
    }

private slots:
    void doubtsWhatAHookLeftToTheClient() {
        Log log;
        const Fate left{.outcome = store::Outcome::LeftToClient};
        log.add(mail(), {{"to", "ann@acme.test"}}, left);
        log.add(mail("s2"), {{"to", "ann@acme.test"}}, left);
        QCOMPARE(log.lines(), QStringList{"ann@acme.test recipient 2 left"});
    }

    void doubtsAllButWhatSeparateRunsNamed() {
        Log log;
        log.add(mail(), {{"to", "ann@acme.test, slow@acme.test"}, {"body", "See https://linked.test/a"}});
        log.add(mail("s2"), {{"to", "Ann <ann@acme.test>"}, {"body", "See https://linked.test/b"}});
        log.add(mail(), {{"to", "burst@acme.test"}, {"cc", "once@acme.test"}});
        log.add(mail(), {{"to", "burst@acme.test"}});
        log.add(mail(), {{"to", "watched@acme.test"}}, {.unenforced = policy::Verdict::Deny});
        log.add(mail("s2"), {{"to", "watched@acme.test, once@acme.test"}},
                {.unenforced = policy::Verdict::Ask});
        log.time.advance(2h);
        log.add(mail(), {{"to", "slow@acme.test"}}, {.unenforced = policy::Verdict::Allow});
        QCOMPARE(log.lines(),
                 (QStringList{"ann@acme.test recipient 2", "slow@acme.test recipient 2",
                              "burst@acme.test recipient 2 one-run", "linked.test link 2 linked",
                              "once@acme.test recipient 2 once", "watched@acme.test recipient 2 observed"}));
        QVERIFY(log.read().destinations.at(1).lastUse == log.time.now());
    }

    void readsOnlyCallsThatWereSent() {
        Log log;
        log.add(mail(), {{"to", "denied@acme.test"}}, {.verdict = policy::Verdict::Deny});
        log.add(mail(), {{"to", "held@acme.test"}}, {.verdict = policy::Verdict::Ask});
        log.add(mail(), {{"to", "refunded@acme.test"}}, {.outcome = store::Outcome::NotSent});
        log.add(mail(), {{"to", "unknown@acme.test"}}, {.outcome = store::Outcome::Pending});
        log.add(mail(), {{"to", "sent@acme.test"}}, {.outcome = store::Outcome::Withheld});
        QCOMPARE(log.lines(), QStringList{"sent@acme.test recipient 1 once"});
        QCOMPARE(log.read().callCount, 1);
    }

    void offersNothingThatWasMaskedOrCut() {
        Log log;
        log.add(mail(), {{"to", "ann@acme.test"}, {"body", "https://cut.test " + QString(100'000, 'x')}});
        store::Call keysOnly = mail();
        keysOnly.storesKeysOnly = true;
        log.add(keysOnly, {{"to", "bob@acme.test"}, {"iban", "DE89370400440532013000"}});
        log.add(mail(), {{"to", "*@acme.test"}});
        QCOMPARE(log.lines(), QStringList{"ann@acme.test recipient 1 once"});
        QCOMPARE(log.read().partlyReadCount, 3);
    }

    void readsByRolesAndBadges() {
        Log log;
        store::Server server{.name = "mail", .source = mcp::CommandSource{"true"}};
        server.badgeOverrides["send_email"] = risk::Category::Read;
        VERIFY_OK(store::addServer(log.home, server));
        store::Call call{.server = "chat", .tool = "post"};
        call.policyPath = log.scratch.write(
            "chat.json",
            R"({"version": "1+ext", "default": "allow", "roles": {"post": {"args.x": "recipient"}}})");
        log.add(call, {{"x", "#general"}});
        log.add({.server = "chat", .tool = "search_messages"}, {{"user", "looked-up"}});
        log.add({.server = "chat", .method = "resources/read"}, {{"uri", "https://docs.test/a"}});
        log.add(mail(), {{"to", "ann@acme.test"}, {"url", "https://docs.test/b"}});
        QCOMPARE(log.lines(), (QStringList{"docs.test host 2", "#general recipient 1 once"}));
        QCOMPARE(log.read().destinations.front().servers, (QStringList{"mail", "chat"}));
        QCOMPARE(log.lines({.server = "mail"}), QStringList{"docs.test host 1 once"});
    }

    void stopsAtItsLimits() {
        Log log;
        VERIFY_OK(log.database.execute(
            "WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 1200) "
            "INSERT INTO calls (time, server, grant_label, session, method, tool, decision, outcome, "
            "approval, "
            "rule, message, failed_argument, policy_path, policy_version, redacted, arguments) "
            "SELECT n, 'web', '', '', 'tools/call', 'fetch', 'allow', 2, 0, '', '', '', '', 0, '[]', "
            "json_object('url', 'https://h' || ((n - 1) / 100) || '.test/') FROM numbers"));
        const store::LoggedDestinations whole = log.read({.maxCalls = 1200});
        QVERIFY(whole.callCount == 1200 && whole.destinations.size() == 12 && !whole.hasEarlierCalls);
        QCOMPARE(log.lines({.maxCalls = 150}),
                 (QStringList{"h11.test host 100 one-run", "h10.test host 50 one-run"}));
        QVERIFY(log.read({.maxCalls = 150}).hasEarlierCalls);
        QCOMPARE(log.read({.maxDestinations = 3}).callCount, 201);
        VERIFY_CONTAINS(errorOf(store::readLoggedDestinations(log.database, {}, [] { return true; })),
                        "stopped");
    }
};

REGISTER_TEST(LogDestinationsTest)

} // namespace toolsluice::test

#include "log_destinations_test.moc"

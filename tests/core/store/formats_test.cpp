#include "core/policy/format/writer.h"
#include "core/store/config/config_format.h"
#include "core/store/config/grants.h"
#include "core/store/db/connection.h"
#include "core/store/db/corruption.h"
#include "core/store/db/schema.h"
#include "core/store/log/log_upkeep.h"
#include "core/store/policies/policy_history.h"
#include "core/store/state/approvals.h"
#include "core/store/tools/tool_changes.h"
#include "core/store/tools/tool_snapshots.h"
#include "tests/core/store/store_fixture.h"
#include "tests/support/registry.h"

#include <QProcess>

namespace toolsluice::test {

using namespace std::chrono_literals;

/// Stands in for a gateway of version 0.1.0, by running its statements. It never migrates the database.
class ReleasedGateway {
public:
    explicit ReleasedGateway(const store::Home& home) : m_connection(home.databasePath()) {
        VERIFY_OK(m_connection.open(std::chrono::milliseconds(timeoutMs)));
    }

    /// Returns the first value that the statement gives, or 0. A failure fails the test.
    qint64 run(const QString& name, const QVariantList& values = {}) {
        const QString sql = m_statements.section("\n-- " + name + '\n', 1).section(";\n", 0, 0);
        qint64 first = 0;
        const Result<> done = m_connection.run(sql, values, [&](const store::Row& row) {
            first = row.value(0).toLongLong();
            return false;
        });
        [&] { VERIFY_OK(done); }();
        return first;
    }

    /// Logs, charges, releases and settles one held call, and summarises the log. Returns the row's id.
    qint64 work(Instant now) {
        const qint64 time = store::storedTime(now);
        const qint64 minute = Duration(1min).count();
        run("begin");
        run("log a call", {"old", "g", "s", "tools/call", "pay", "", 0, R"({"to":"Ada"})", "[]", "ask", 0, 1,
                           "", "", "", "", time});
        const qint64 id = m_connection.lastInsertedId();
        run("rewrite a held call", {"allow", 0, 2, "", "", "", "", "", 0, id});
        run("add a total", {"old", "paid", minute, "grant", QString::number(id), ""});
        run("charge", {m_connection.lastInsertedId(), time + minute, id, 1, 0});
        run("record an outcome", {2, 1500, id});
        run("find a summary", {0});
        run("read text to summarise", {0, 1023});
        run("summarise", {0, QByteArray(16384, '\xFF'), 0, 1023});
        run("tally", {0, 1023});
        run("commit");
        return id;
    }

private:
    QString m_statements = contentOf(sourcePath("tests/fixtures/gateways/0.1.0.sql"));
    store::Connection m_connection;
};

/// What format 1 stored must mean the same to every later version.
class FormatsTest : public QObject {
    Q_OBJECT

    static QString fixture(const QString& name) { return sourcePath("tests/fixtures/formats/1/" + name); }
    static QByteArray policyText() { return contentOf(fixture("policies/bank/default.json")); }

    /// Whether `now` has all that `then` had. Objects may have gained keys.
    static bool keeps(const Json& now, const Json& then) {
        if (!then.is_structured() || now.type() != then.type()) {
            return now == then;
        }
        if (then.is_array()) {
            return std::equal(now.begin(), now.end(), then.begin(), then.end(), keeps);
        }
        const auto& members = then.get_ref<const Json::object_t&>();
        return std::all_of(members.begin(), members.end(), [&](const auto& member) {
            return now.contains(member.first) && keeps(now.at(member.first), member.second);
        });
    }

    static void verifyKept(const QByteArray& now, const QByteArray& then) {
        Json earlier = json(then);
        earlier.erase("version");
        QVERIFY2(keeps(json(now), earlier), now.constData());
    }

    std::unique_ptr<StoreFixture> m_store;

private slots:
    void init() {
        SKIP_ON_WINDOWS("It needs the program sqlite3.");
        m_store = std::make_unique<StoreFixture>();
        m_store->time.advance(10s);
        VERIFY_OK(m_store->home.create());
        QProcess sqlite;
        sqlite.setStandardInputFile(fixture("store.sql"));
        sqlite.start("sqlite3", {"-bail", m_store->home.databasePath()});
        QVERIFY2(sqlite.waitForFinished(timeoutMs), "This test needs the program sqlite3.");
        QCOMPARE(sqlite.readAllStandardError(), "");
    }

    void readsEveryKeyOfTheConfig() {
        const store::Home home = store::Home::at(fixture({}));
        const auto config = store::readConfig(home);
        VERIFY_OK(config);
        QVERIFY(store::authenticate(*config, "bank", "format-one-token") != nullptr);
        QCOMPARE(config->findServer("bank")->policyPath.value(), fixture("policies/bank/default.json"));

        // A key that is merely carried along would be written back too.
        QVERIFY(config->otherKeys->is_null() && config->settings.otherKeys->is_null());
        const auto isUnderstood = [](const auto& entry) { return entry.otherKeys->is_null(); };
        QVERIFY(std::ranges::all_of(config->servers, isUnderstood));
        QVERIFY(std::ranges::all_of(config->unregistered, isUnderstood));
        QVERIFY(std::ranges::all_of(config->grants, isUnderstood));
        verifyKept(store::writeConfig(*config, home), contentOf(home.configPath()));
    }

    void readsEveryPartOfThePolicy() {
        const auto read = policy::readPolicy(policyText());
        VERIFY_OK(read);
        verifyKept(policy::writePolicy(read->policy), policyText());
    }

    void readsEveryRowOfTheLog() {
        const QByteArrayList lines = contentOf(fixture("log.jsonl")).trimmed().split('\n');
        const std::vector<store::LogRow> rows = m_store->rows();
        QCOMPARE(std::ssize(rows), lines.size());
        for (qsizetype index = 0; index < lines.size(); ++index) {
            verifyKept(store::toJsonLine(rows.at(index)), lines.at(index));
        }
    }

    void goesOnWithTheBudget() {
        const policy::Policy policy = policy::readPolicy(policyText()).value().policy;
        const auto pay = [&](const QByteArray& amount) {
            return m_store->record(policy, payCall("Cursor"),
                                   "{\"currency\":\"EUR\",\"amount\":" + amount + '}');
        };
        const LoggedDecision tooMuch = pay("19.76");
        QCOMPARE(tooMuch.id, 23);
        QCOMPARE(tooMuch.decision.rule, "/tools/pay/limits/0");
        QCOMPARE(pay("19.75").decision.verdict, policy::Verdict::Allow);
        m_store->time.advance(24h - 1s);
        QCOMPARE(pay("49").decision.verdict, policy::Verdict::Allow);
    }

    void aReleasedGatewayKeepsWritingAfterTheMigration() {
        store::Database& database = m_store->database;
        const Instant now = m_store->time.now();
        const auto summarisedCalls = [&] {
            return database.integer("SELECT total(calls) FROM tallies").value().value();
        };
        ReleasedGateway old(m_store->home);
        const qint64 before = old.work(now);
        QCOMPARE(old.run("version"), 1);

        VERIFY_OK(database.open());
        QCOMPARE(old.run("version"), std::ssize(store::migrations()));
        // The release checks this when it opens the database and before each write.
        QCOMPARE(old.run("oldest writer"), 1);

        m_store->record({}, payCall());
        const qint64 after = old.work(now);
        const std::vector<store::LogRow> rows = m_store->rows({.server = "old", .since = now, .text = "ada"});
        QCOMPARE(rows.size(), 2U);
        QVERIFY(rows.front().id == before && rows.back().id == after);
        QVERIFY(rows.back().outcome == store::Outcome::Succeeded);
        QCOMPARE(summarisedCalls(), store::countLog(database, {}).value().calls);

        old.run("prune", {after, after, store::storedTime(now + 1s)});
        QCOMPARE(store::countLog(database, {.server = "old", .since = now}).value().calls, 1);
        QVERIFY(!store::isCorrupt(database));

        // A summary tells of the calls' text, so clearing the log must not leave one.
        old.work(now);
        VERIFY_OK(store::clearLog(database));
        QCOMPARE(summarisedCalls(), 0);
        QCOMPARE(database.integer("SELECT count(*) FROM stretches").value().value(), 0);
    }

    void aReleasedGatewayCanUseANewDatabase() {
        StoreFixture fresh;
        VERIFY_OK(fresh.database.open());
        ReleasedGateway old(fresh.home);
        QCOMPARE(old.run("oldest writer"), 1);
        const qint64 id = old.work(fresh.time.now());
        QCOMPARE(fresh.rows().at(0).id, id);
    }

    void keepsHistoryAndApprovals() {
        store::Database& database = m_store->database;
        const Instant now = m_store->time.now();
        QCOMPARE(store::policyHistory(database, "/srv/bank.json").value().size(), 2U);
        QCOMPARE(store::policyVersionText(database, "/srv/bank.json", 2).value(), policyText());
        const store::StandingPass pass = store::listPasses(database, now).value().at(0);
        QCOMPARE(QStringList({pass.holder.server, pass.holder.grant, pass.holder.tool}),
                 QStringList({"bank", "Cursor", "pay"}));
        QVERIFY(store::retryState(database, 14, now).value() == store::RetryState::Offered);
    }

    void knowsTheAcceptedTools() {
        const std::vector<Tool> tools =
            store::loadToolSnapshot(m_store->database, "bank").value().value().tools;
        QCOMPARE(tools.size(), 3U);
        const store::ToolChanges pending = store::loadToolChanges(m_store->database, "bank").value();
        QCOMPARE(pending.newTools, QSet<QString>{"export"});
        QCOMPARE(pending.changes.size(), 1U);
        QCOMPARE(pending.changes.front().accepted.description, "Gets the balance.");
        // If fingerprints were made another way, every tool would seem changed.
        QVERIFY(store::reviewTools(m_store->database, "bank", tools, m_store->time.now()).value().changes ==
                pending.changes);
    }
};

REGISTER_TEST(FormatsTest)

} // namespace toolsluice::test

#include "formats_test.moc"

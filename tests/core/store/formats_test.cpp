#include "core/policy/format/writer.h"
#include "core/store/config/config_format.h"
#include "core/store/config/grants.h"
#include "core/store/policies/policy_history.h"
#include "core/store/state/approvals.h"
#include "core/store/tools/tool_changes.h"
#include "core/store/tools/tool_snapshots.h"
#include "tests/core/store/store_fixture.h"
#include "tests/support/registry.h"

#include <QProcess>

namespace toolsluice::test {

using namespace std::chrono_literals;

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

    void keepsHistoryAndApprovals() {
        store::Database& database = m_store->database;
        const Instant now = m_store->time.now();
        QCOMPARE(store::policyHistory(database, "/srv/bank.json").value().size(), 2U);
        QCOMPARE(store::policyVersionText(database, "/srv/bank.json", 2).value(), policyText());
        QVERIFY(store::hasAllowance(database, {"bank", "Cursor", "pay", "\x01\x02"}, now).value());
        QVERIFY(store::retryState(database, 14, now).value() == store::RetryState::Offered);
    }

    void knowsTheAcceptedTools() {
        const std::vector<Tool> tools =
            store::loadToolSnapshot(m_store->database, "bank").value().value().tools;
        QCOMPARE(tools.size(), 3U);
        const store::ToolChanges news = store::loadToolChanges(m_store->database, "bank").value();
        QCOMPARE(news.newTools, QSet<QString>{"export"});
        QCOMPARE(news.changes.size(), 1U);
        QCOMPARE(news.changes.front().accepted.description, "Gets the balance.");
        // If fingerprints were made another way, every tool would seem changed.
        QVERIFY(store::reviewTools(m_store->database, "bank", tools, m_store->time.now()).value().changes ==
                news.changes);
    }
};

REGISTER_TEST(FormatsTest)

} // namespace toolsluice::test

#include "formats_test.moc"

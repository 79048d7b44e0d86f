#include "tests/core/store/store_fixture.h"
#include "tests/support/registry.h"

#include <QRandomGenerator>

namespace toolsluice::test {

using namespace store;
using namespace std::chrono_literals;

class LedgerTest : public QObject {
    Q_OBJECT

    static bool isAllowed(const LoggedDecision& call) {
        return call.decision.verdict == policy::Verdict::Allow;
    }

private slots:
    void slidesAndFreesNothingWhenTheClockGoesBack() {
        StoreFixture store;
        const policy::Policy policy = payPolicy(R"("max":2)");
        const Instant start = store.time.now();
        QVERIFY(isAllowed(store.record(policy, payCall())));
        store.time.advance(30s);
        QVERIFY(isAllowed(store.record(policy, payCall())));
        store.time.advance(-1h);
        QVERIFY(store.record(policy, payCall()).decision.retryAt == start + 60s);
        store.time.advance(1h + 30s - 1us);
        QVERIFY(!isAllowed(store.record(policy, payCall())));
        store.time.advance(1us);
        QVERIFY(isAllowed(store.record(policy, payCall())));
        QVERIFY(!isAllowed(store.record(policy, payCall())));
    }

    void agreesWithTheTotalsInMemory_data() {
        QTest::addColumn<QByteArray>("scope");
        for (const char* scope : {"grant", "session", "server"}) {
            QTest::newRow(scope) << compactJson(Json(scope));
        }
    }

    void agreesWithTheTotalsInMemory() {
        QFETCH(QByteArray, scope);
        StoreFixture store;
        const policy::Policy policy = payPolicy(R"("max":2.5,"increment_from":"args.n","scope":)" + scope);
        const policy::CompiledPolicy compiled(policy);
        policy::MemoryTotals memory;
        QRandomGenerator random(7);
        int allowedCount = 0;
        for (int step = 0; step < 400; ++step) {
            store.time.advance(std::chrono::seconds(random.bounded(6)));
            const Call call = payCall(QString::number(random.bounded(2)), QString::number(random.bounded(2)));
            const Json arguments{{"n", random.bounded(15) / 10.0}};
            const policy::Decision expected = compiled.evaluate(
                "pay", &arguments,
                {.caller = {call.grant, call.session}, .now = store.time.now(), .totals = &memory});
            memory.charge(expected.charges, store.time.now());
            const LoggedDecision actual = store.record(policy, call, compactJson(arguments));
            QCOMPARE(actual.decision.message, expected.message);
            QVERIFY(actual.decision.retryAt == expected.retryAt);
            allowedCount += isAllowed(actual) ? 1 : 0;
        }
        QVERIFY(allowedCount > 50 && allowedCount < 380);
    }

    void refundsACallOnce() {
        StoreFixture store;
        const policy::Policy policy = payPolicy(R"("max":2)");
        const qint64 unsent = store.record(policy, payCall()).id;
        store.record(policy, payCall());
        VERIFY_OK(refundCall(store.database, unsent));
        VERIFY_OK(refundCall(store.database, unsent));
        QCOMPARE(store.rows().front().outcome, Outcome::NotSent);
        QVERIFY(isAllowed(store.record(policy, payCall())));
        QVERIFY(!isAllowed(store.record(policy, payCall())));
    }

    void refundsACallThatWasChargedAfterAHold() {
        StoreFixture store;
        const policy::Policy policy = payPolicy(R"("max":1)");
        Call call = payCall();
        call.heldRowId = logCall(store.database, call, {.verdict = policy::Verdict::Ask},
                                 store.time.clock()(), Approval::Waiting)
                             .value();
        store.time.advance(std::chrono::seconds(5));
        QVERIFY(isAllowed(store.record(policy, call)));
        VERIFY_OK(refundCall(store.database, call.heldRowId));
        QVERIFY(isAllowed(store.record(policy, payCall())));
    }

    void showsAndResetsTheUseOfOneServersLimit() {
        StoreFixture store;
        const policy::Policy policy = payPolicy(R"("max":5)");
        const policy::Limit& limit = policy.tools.at(0).checks.limits.at(0);
        const auto useOf = [&](const QString& server) {
            QStringList parts;
            const auto uses = limitUse(store.database, server, limit, store.time.now());
            for (const LimitUse& use : uses.value()) {
                parts << use.key.grant + '=' + use.used.toString();
            }
            return parts.join(' ');
        };
        store.record(policy, payCall("a"));
        store.time.advance(30s);
        store.record(policy, payCall("b"));
        store.record(policy, payCall("b"));
        store.record(policy, {.server = "other", .grant = "b", .tool = "pay"});
        QCOMPARE(useOf("bank"), "b=2 a=1");
        store.time.advance(30s);
        QCOMPARE(useOf("bank"), "b=2");
        VERIFY_OK(resetLimit(store.database, "bank", limit));
        QCOMPARE(useOf("bank"), "");
        QCOMPARE(useOf("other"), "b=1");
    }

    void forgetsTheTotalsOfPastSessions() {
        StoreFixture store;
        for (int session = 0; session < 20; ++session) {
            store.record(payPolicy(R"("max":5,"scope":"session")"), payCall("a", QString::number(session)));
            store.time.advance(60s);
        }
        QCOMPARE(store.database.integer("SELECT count(*) FROM totals").value().value(), 1);
        QCOMPARE(store.database.integer("SELECT count(*) FROM charges").value().value(), 1);
    }
};

REGISTER_TEST(LedgerTest)

} // namespace toolsluice::test

#include "ledger_test.moc"

#include "core/store/log/log_stretches.h"
#include "core/store/log/log_upkeep.h"
#include "core/store/log/text_sketch.h"
#include "core/store/state/approvals.h"
#include "tests/core/store/store_fixture.h"
#include "tests/support/registry.h"

#include <QFile>

namespace toolsluice::test {

using namespace std::chrono_literals;

class LogStretchesTest : public QObject {
    Q_OBJECT

    /// Row N is made N seconds after the start, but for row 3000, made while the clock was set back.
    static void seed(StoreFixture& fixture, qint64 rowCount) {
        const QString sql =
            "WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < ?) "
            "INSERT INTO calls (time, server, grant_label, session, method, tool, decision, outcome, "
            "approval, "
            "unenforced, rule, message, failed_argument, policy_path, policy_version, redacted, arguments) "
            "SELECT ? + iif(n = 3000, 5, n) * 1000000, 's' || (n % 3), 'g' || (n / 2000), '', 'tools/call', "
            "iif(n = 7, 'rare', 't' || (n % 4)), iif(n = 1500, 'ask', iif(n % 10, 'allow', 'deny')), 2, "
            "n = 1500, iif(n % 700, NULL, 'deny'), '', iif(n = 2500, 'Zoë said no', ''), '', '', 0, '[]', "
            "json_object('path', iif(n = 9, 'C:\\Needle', iif(n % 1024 = 5, 'sparse', 'hay'))) FROM numbers";
        VERIFY_OK(fixture.database.execute(sql, {rowCount, store::storedTime(fixture.time.now())}));
    }

    static std::vector<store::LogFilter> filtersFrom(Instant start) {
        return {{},
                {.result = store::ResultFilter::Blocked},
                {.result = store::ResultFilter::Waiting},
                {.result = store::ResultFilter::Allowed, .server = "s1", .grant = "g1", .tool = "t2"},
                {.tool = "rare"},
                {.server = "s0", .tool = "rare"},
                {.since = start + 1023s, .until = start + 2047s},
                {.since = start + 1024s, .until = start + 2048s},
                {.until = start + 6s},
                {.text = "c:\\nEEDLE"},
                {.text = "ë"},
                {.text = "RAR"},
                {.result = store::ResultFilter::Blocked, .text = "hay"},
                {.text = "absent"},
                {.isObservedOnly = true},
                {.afterId = 1024, .beforeId = 3071},
                {.afterId = 1023, .beforeId = 3072}};
    }

    /// Everything that can be asked with the filter, as text.
    static QString answers(StoreFixture& fixture, const store::LogFilter& filter) {
        QString text;
        for (const store::LogOrder order : {store::LogOrder::NewestFirst, store::LogOrder::OldestFirst}) {
            const auto rows = store::readLog(fixture.database, filter, order, 1100).value();
            for (const store::LogRow& row : rows) {
                text += QString::number(row.id) + ' ';
            }
        }
        auto counts = store::countLogByTime(fixture.database, filter, fixture.time.now(), 2100s, 2).value();
        counts.push_back(store::countLog(fixture.database, filter).value());
        for (const store::LogCounts& each : counts) {
            text += QString("%1/%2 ").arg(each.calls).arg(each.blocked);
        }
        return text;
    }

    static QStringList allAnswers(StoreFixture& fixture) {
        const store::LoggedNames names = store::loggedNames(fixture.database).value();
        QStringList all = names.servers + names.grants + names.tools;
        for (const store::LogFilter& filter : filtersFrom(fixture.time.now())) {
            all << answers(fixture, filter);
        }
        return all;
    }

    static int stretchesRead(StoreFixture& fixture, const store::LogFilter& filter) {
        int count = 0;
        const auto page = store::readLogPage(fixture.database, filter, store::LogOrder::NewestFirst, 400,
                                             [&] { return ++count < 0; });
        return page ? count : -1;
    }

    static qint64 rowsIn(StoreFixture& fixture, const QString& table) {
        return fixture.database.integer("SELECT count(*) FROM " + table).value().value();
    }

private slots:
    void summariesChangeNoAnswer() {
        StoreFixture fixture;
        seed(fixture, 4200);
        const QStringList unsummarised = allAnswers(fixture);
        QCOMPARE(answers(fixture, {.until = fixture.time.now() + 3s}), "2 1 1 2 2100/209 2099/209 2/0 ");
        QCOMPARE(store::summariseLog(fixture.database).value(), 4);
        QCOMPARE(allAnswers(fixture), unsummarised);
        QCOMPARE(store::summariseLog(fixture.database).value(), 0);
    }

    void aSummaryGoesWhenItsRowsChange() {
        StoreFixture fixture;
        seed(fixture, 4200);
        VERIFY_OK(store::summariseLog(fixture.database));
        VERIFY_OK(store::recordOutcome(fixture.database, 1501, store::Outcome::Failed, 1ms));
        QCOMPARE(rowsIn(fixture, "stretches"), 4);

        QCOMPARE(store::countLog(fixture.database, {}).value().blocked, 419);
        VERIFY_OK(store::withdrawWaitingRows(fixture.database, 1500));
        QCOMPARE(store::countLog(fixture.database, {}).value().blocked, 420);

        QCOMPARE(store::pruneLog(fixture.database, {1s, 1 << 30}, fixture.time.now() + 11s).value(), 10);
        QCOMPARE(store::countLog(fixture.database, {}).value().calls, 4190);
        QVERIFY(!store::loggedNames(fixture.database).value().tools.contains("rare"));
        QCOMPARE(store::summariseLog(fixture.database).value(), 3);
        QCOMPARE(store::countLog(fixture.database, {}).value().calls, 4190);

        VERIFY_OK(store::clearLog(fixture.database));
        QCOMPARE(rowsIn(fixture, "stretches") + rowsIn(fixture, "tallies"), 0);
    }

    void readsOnlyTheStretchesThatCanFit() {
        StoreFixture fixture;
        seed(fixture, 40 * store::idsPerStretch);
        VERIFY_OK(store::summariseLog(fixture.database));
        // The newest stretch is never full, so it is always read.
        QCOMPARE(stretchesRead(fixture, {.server = "absent"}), 1);
        QCOMPARE(stretchesRead(fixture, {.server = "s0", .tool = "rare"}), 1);
        QCOMPARE(stretchesRead(fixture, {.result = store::ResultFilter::Waiting}), 1);
        QCOMPARE(stretchesRead(fixture, {.text = "absent"}), 1);
        QCOMPARE(stretchesRead(fixture, {.text = "q"}), 1);
        QCOMPARE(stretchesRead(fixture, {.text = "needle"}), 2);
        QCOMPARE(stretchesRead(fixture, {.tool = "rare"}), 2);
        QCOMPARE(stretchesRead(fixture, {.until = fixture.time.now() + 2s}), 2);

        int counted = 0;
        VERIFY_OK(store::countLogByTime(fixture.database, {.server = "s1"}, fixture.time.now(), 6h, 2,
                                        [&] { return ++counted < 0; }));
        // The newest, and the one in which the second bar begins.
        QCOMPARE(counted, 2);

        const auto readSparse = [&](const store::StopCheck& isStopped) {
            return store::readLogPage(fixture.database, {.text = "sparse"}, store::LogOrder::OldestFirst, 400,
                                      isStopped);
        };
        const store::LogPage early = readSparse({}).value();
        QVERIFY(early.mayHaveMore && early.rows.size() == 32);
        VERIFY_CONTAINS(errorOf(readSparse([] { return true; })), "stopped");
    }

    void upkeepWithNothingToDoReadsFewPages() {
        const auto bytesRead = [] {
            QFile counters("/proc/self/io");
            return counters.open(QIODevice::ReadOnly) ? counters.readLine().mid(6).trimmed().toLongLong() : 0;
        };
        if (bytesRead() == 0) {
            QSKIP("This system does not count the bytes that a process reads.");
        }
        StoreFixture fixture;
        seed(fixture, 40 * store::idsPerStretch);
        VERIFY_OK(store::summariseLog(fixture.database));
        store::Database uncached(fixture.home);
        const qint64 before = bytesRead();
        QCOMPARE(store::keepLog(uncached, fixture.time.now()).value(), 0);
        const qint64 read = bytesRead() - before;
        QVERIFY2(read < 300'000, qPrintable(QString::number(read)));
    }

    void waitingCallsAreFoundByTheirIndex() {
        StoreFixture fixture;
        QString plan;
        VERIFY_OK(fixture.database.execute("EXPLAIN QUERY PLAN SELECT * FROM calls WHERE id BETWEEN ? AND ? "
                                           "AND approval = 1 ORDER BY id DESC",
                                           {1, 1'000'000},
                                           [&](const store::Row& row) { plan += row.value(3).toString(); }));
        VERIFY_CONTAINS(plan, "USING INDEX waiting_calls");
    }

    void namesAreKeptUpFromTheNewRowsAlone() {
        StoreFixture fixture;
        seed(fixture, 1500);
        const store::LoggedNames earlier = store::loggedNames(fixture.database).value();
        fixture.record({}, payCall());
        seed(fixture, 1500);
        VERIFY_OK(store::summariseLog(fixture.database));
        const store::LoggedNames later = store::loggedNames(fixture.database, earlier).value();
        QCOMPARE(later.servers, (QStringList{"bank", "s0", "s1", "s2"}));
        VERIFY_OK(store::clearLog(fixture.database));
        QCOMPARE(store::loggedNames(fixture.database, later).value().servers, QStringList());
    }

    void theKeeperOfAGatewaySummarises() {
        StoreFixture fixture;
        seed(fixture, 2100);
        store::LogKeeper keeper(fixture.home);
        keeper.noteRow(fixture.time.now());
        QVERIFY(eventually([&] { return rowsIn(fixture, "stretches") == 2; }));
    }

    void clearingReportsProgressAndCanBeStopped() {
        StoreFixture fixture;
        seed(fixture, 2100);
        const auto stopHalfway = [](qint64 deleted, qint64 total) { return deleted < total / 2; };
        VERIFY_CONTAINS(errorOf(store::clearLog(fixture.database, stopHalfway)), "oldest 1500 of 2100");
        QCOMPARE(fixture.rows().front().id, 1501);
    }

    /// Stored sketches must go on meaning the same.
    void theSketchKeepsItsBits() {
        store::TextSketch sketch;
        sketch.add("Abcd");
        QList<int> bits;
        for (int bit = 0; bit < store::TextSketch::byteCount * 8; ++bit) {
            if ((sketch.bytes().at(bit / 8) >> (bit % 8) & 1) != 0) {
                bits << bit;
            }
        }
        QCOMPARE(bits,
                 (QList<int>{24296, 33653, 55315, 69685, 74361, 76977, 105303, 110329, 119033, 124426}));
        QVERIFY(sketch.mayContain("BC") && !sketch.mayContain("ac"));
        QVERIFY(store::TextSketch(QByteArray("cut short")).mayContain("anything"));
    }
};

REGISTER_TEST(LogStretchesTest)

} // namespace toolsluice::test

#include "log_stretches_test.moc"

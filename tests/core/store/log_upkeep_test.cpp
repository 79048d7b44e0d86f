#include "core/store/config/config.h"
#include "core/store/log/log_export.h"
#include "core/store/log/log_learning.h"
#include "core/store/log/log_upkeep.h"
#include "core/store/policies/policy_history.h"
#include "tests/core/store/store_fixture.h"
#include "tests/support/registry.h"

namespace toolsluice::test {

using namespace std::chrono_literals;

class LogUpkeepTest : public QObject {
    Q_OBJECT

    static void logOne(StoreFixture& fixture, const QString& tool, const QByteArray& arguments = "{}") {
        store::Call call = payCall();
        call.tool = tool;
        fixture.record(payPolicy("\"max\":100"), call, arguments);
    }

private slots:
    void deletesTheOldestByAgeAndBySize() {
        StoreFixture fixture;
        logOne(fixture, "old");
        fixture.time.advance(28 * 24h);
        logOne(fixture, "newer");
        fixture.time.advance(3 * 24h);
        for (int i = 0; i < 1200; ++i) {
            logOne(fixture, QString::number(i), "{\"text\":\"" + QByteArray(1500, 'x') + "\"}");
        }
        QCOMPARE(store::keepLog(fixture.database, fixture.time.now()).value(), 1);
        VERIFY_OK(store::pruneLog(fixture.database, {24h, 1 << 20}, fixture.time.now()));
        const std::vector<store::LogRow> rows = fixture.rows();
        QVERIFY2(rows.size() > 100 && rows.size() < 700, qPrintable(QString::number(rows.size())));
        QCOMPARE(rows.back().tool, "1199");
    }

    void clearingLeavesNoTraceAndFreesNoCharge() {
        StoreFixture fixture;
        const policy::Policy oneCall = payPolicy("\"max\":1");
        fixture.record(oneCall, payCall(), "{\"note\":\"telltale\"}");
        VERIFY_OK(store::clearLog(fixture.database));
        QVERIFY(fixture.rows().empty());
        const QString path = fixture.home.databasePath();
        QVERIFY(!(contentOf(path) + contentOf(path + "-wal")).contains("telltale"));
        QCOMPARE(fixture.record(oneCall, payCall()).decision.verdict, policy::Verdict::Deny);
    }

    void aGatewayPrunesWithoutTheApp() {
        StoreFixture fixture;
        fixture.time.advance(systemTime() - fixture.time.now() - 31 * 24h);
        logOne(fixture, "old");
        fixture.time.advance(30 * 24h);
        logOne(fixture, "newer");
        QProcess gateway;
        gateway.setProcessEnvironment(fixture.scratch.environment());
        gateway.start(toolsluicePath(), {"run", "--policy", fixture.scratch.write("p.json", denyAllPolicy),
                                         "--", toolsluicePath(), "demo-server"});
        gateway.write(
            compactJson(
                {{"jsonrpc", "2.0"}, {"id", 1}, {"method", "tools/call"}, {"params", {{"name", "new"}}}}) +
            '\n');
        QVERIFY(eventually([&] { return fixture.rows().front().tool == "newer"; }));
        gateway.closeWriteChannel();
        QVERIFY(gateway.waitForFinished(timeoutMs));
    }

    void storesKeysOnly() {
        StoreFixture fixture;
        store::Call call = payCall();
        call.storesKeysOnly = true;
        fixture.record(payPolicy("\"max\":1,\"increment_from\":\"args.n\""), call,
                       "{\"to\":{\"name\":\"Ada\"},\"n\":98765,\"now\":true}");
        const store::LogRow row = fixture.rows().front();
        QCOMPARE(row.arguments, "{\"to\":\"[masked]\",\"n\":\"[masked]\",\"now\":\"[masked]\"}");
        QCOMPARE(row.redacted, (QStringList{"/to", "/n", "/now"}));
        QVERIFY2(!row.message.contains("98765"), qPrintable(row.message));
    }

    void noCsvCellCanBecomeAFormula() {
        const QList<std::pair<QString, QByteArray>> cells{
            {"=1+1", "\"'=1+1\""},      {"+a", "\"'+a\""},      {"-a", "\"'-a\""},
            {" @a", "\"' @a\""},        {"a;=b", "\"a;'=b\""},  {"\t=a", "\"\\t=a\""},
            {"a\",=b", "\"a\"\",=b\""}, {"a\n=b", "\"a\\n=b\""}};
        for (const auto& [tool, cell] : cells) {
            VERIFY_CONTAINS(store::toCsvLine({.tool = tool}), ',' + cell + ',');
        }
    }

    void exportsWhatFitsOrNothingAtAll() {
        StoreFixture fixture;
        for (int i = 0; i < 1100; ++i) {
            logOne(fixture, i == 5 ? "other" : "größe");
        }
        const QString path = fixture.scratch.write("calls.csv", "earlier");
        const auto stopMidway = [](qint64 written, qint64 total) { return written == 0 && total == 1100; };
        QVERIFY(!store::exportLog(fixture.database, {}, store::ExportFormat::Csv, path, stopMidway));
        QCOMPARE(contentOf(path), "earlier");
        QCOMPARE(
            store::exportLog(fixture.database, {.tool = "größe"}, store::ExportFormat::Csv, path).value(),
            1099);
        QVERIFY(contentOf(path).startsWith("\xEF\xBB\xBFid,time,"));
        QCOMPARE(contentOf(path).count("\r\n"), 1100);
        // Qt reads no access lists.
        QVERIFY(isWindows || !QFile::permissions(path).testFlag(QFile::ReadOther));
        VERIFY_CONTAINS(
            errorOf(store::exportLog(fixture.database, {}, store::ExportFormat::Csv, path + "/x")),
            "Cannot write");
    }

    void theCommandHasTheWindowsFilters() {
        StoreFixture fixture;
        fixture.time.advance(systemTime() - fixture.time.now() - 3h);
        logOne(fixture, "pay", "{\"to\":\"needle\"}");
        fixture.time.advance(2h);
        logOne(fixture, "evil\x1b[2J", "{\"to\":\"\\u009b\\u202e\"}");
        const auto printed = [&](const QStringList& options) {
            return fixture.scratch.run(QStringList{"log"} + options);
        };
        for (const QStringList& options : QList<QStringList>{
                 {"--allowed"}, {"--tool", "pay"}, {"--search", "NEEDLE"}, {"--until", "2h"}}) {
            const QString out = printed(options).out;
            QVERIFY2(out.contains("needle") && out.count('\n') == 1, qPrintable(out));
        }
        QCOMPARE(printed({"--grant", "nobody"}).out + printed({"--waiting"}).out, "");
        QCOMPARE(printed({"--since", "2001-01-31"}).out.count('\n'), 2);
        for (const char* format : {"--denied", "--json", "--csv"}) {
            const QString out = printed({format, "--since", "2h"}).out;
            QVERIFY2(out.contains("evil") && !out.contains("needle"), qPrintable(out));
            QVERIFY(!out.contains('\x1b') && !out.contains(QChar(0x9b)) && !out.contains(QChar(0x202e)));
        }
        VERIFY_CONTAINS(printed({"--since", "soon"}).err, "--since takes a time");
        QCOMPARE(printed({"--denied", "--allowed"}).exitCode, 2);
    }

    void aBuiltInRuleHasNoEdit() {
        const store::LogRow row{.tool = "t", .rule = "builtin:own-files", .policyPath = "/p.json"};
        VERIFY_CONTAINS(errorOf(store::checkAmendable(row)), "built-in rule");
    }

    void aClockThatJumpsAheadErasesNothingUntilItHasLasted() {
        StoreFixture fixture;
        const auto prunedAfter = [&](Duration step) {
            fixture.time.advance(step);
            return store::keepLog(fixture.database, fixture.time.now()).value();
        };
        logOne(fixture, "first");
        const Duration year = 365 * 24h;
        QCOMPARE(prunedAfter(year), 0);
        QCOMPARE(prunedAfter(24h), 0);
        QCOMPARE(prunedAfter(-year), 0);
        QCOMPARE(prunedAfter(year + 5 * 24h), 0);
        QCOMPARE(prunedAfter(3 * 24h), 1);
    }

    void aLimitThatAWrongClockFilledFreesAfterOneWindow() {
        StoreFixture fixture;
        const auto isAllowedAfter = [&](Duration step) {
            fixture.time.advance(step);
            return fixture.record(payPolicy("\"max\":1"), payCall()).decision.verdict ==
                   policy::Verdict::Allow;
        };
        QVERIFY(isAllowedAfter(365 * 24h));
        QVERIFY(!isAllowedAfter(-365 * 24h));
        QVERIFY(!isAllowedAfter(59s));
        QVERIFY(isAllowedAfter(2s));
    }

    void policyHistoryHasItsOwnShareOfTheSpace() {
        StoreFixture fixture;
        VERIFY_OK(store::editConfig(fixture.home, [](store::Config& config) {
            config.settings.retentionMegabytes = 1;
            return Result<>();
        }));
        for (int version = 0; version < 12; ++version) {
            VERIFY_OK(store::recordPolicyVersion(
                fixture.database, "/p.json", QByteArray(300'000, char('a' + version)), fixture.time.now()));
            logOne(fixture, "kept");
        }
        QCOMPARE(store::keepLog(fixture.database, fixture.time.now()).value(), 0);
        const auto history = store::policyHistory(fixture.database, "/p.json").value();
        QCOMPARE(history.size(), 5U);
        QCOMPARE(history.front().number, 12);
    }
};

REGISTER_TEST(LogUpkeepTest)

} // namespace toolsluice::test

#include "log_upkeep_test.moc"

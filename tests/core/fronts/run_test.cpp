#include "core/mcp/wire/json_text.h"
#include "core/store/config/grants.h"
#include "tests/core/gateway/session_rig.h"
#include "tests/support/registry.h"

#include <QProcess>

namespace toolsluice::test {

class RunTest : public QObject {
    Q_OBJECT

private slots:
    void answersPipedRequestsBeforeItExits() {
        const ScriptedHome home;
        const QByteArray input = "\xEF\xBB\xBF" + callLine(1, "slow") + "\r\n\r\n" + callLine(2, "question") +
                                 '\n' + callLine(3, "big", R"("arguments":{"length":6000000})");
        const CommandOutput output = home.scratch().run({"run", "--server", "scripted"}, input);
        QCOMPARE(output.exitCode, 0);
        QVERIFY(output.out.contains(R"("text":"slow")"));
        QVERIFY(output.out.contains("The client has gone"));
        QCOMPARE(output.out.count(u'é'), 6'000'000);
    }

    void needsNoSetUpAndKeepsTotalsBetweenRuns() {
        const ScriptedHome home(limitingPolicy("t", 1));
        const QStringList arguments =
            QStringList{"run", "--policy", "policy.json", "--", "node"} + home.source().arguments;
        VERIFY_CONTAINS(home.scratch().run(arguments, callLine(1, "t")).out, "ran");
        VERIFY_CONTAINS(home.scratch().run(arguments, callLine(1, "t")).out, "Blocked");
        const auto config = store::readConfig(home.home());
        QCOMPARE(config->unregistered.at(0).name, home.log().at(0).server);
        QVERIFY(config->findGrant(home.log().at(0).server, "default") != nullptr);
    }

    void exitsWithTheCause_data() {
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<QString>("cause");
        QTest::newRow("no policy") << "-- cat"
                                   << "toolsluice recommend";
        QTest::newRow("unreadable policy") << "--policy missing.json -- cat"
                                           << "missing.json";
        QTest::newRow("unknown server") << "--server other"
                                        << "other";
        QTest::newRow("revoked") << "--server scripted --grant old --policy policy.json"
                                 << "revoked";
        QTest::newRow("no program") << "--policy policy.json -- no-such-program"
                                    << "no-such-program";
    }

    void exitsWithTheCause() {
        QFETCH(QString, arguments);
        QFETCH(QString, cause);
        const ScriptedHome home;
        VERIFY_OK(store::ensureGrant(home.home(), "scripted", "old"));
        VERIFY_OK(store::revokeGrant(home.home(), "scripted", "old"));
        const CommandOutput output = home.scratch().run(("run " + arguments).split(' '), initializeLine(1));
        QCOMPARE(output.exitCode, 2);
        VERIFY_CONTAINS(output.err, cause);
    }

    void staysUsableAfterAnOversizedMessage() {
        const ScriptedHome home;
        const QByteArray huge =
            callLine(1, "t", R"("pad":)" + mcp::quotedJson(QString(mcp::maxClientMessageBytes, 'x')));
        const auto lines = home.scratch()
                               .run({"run", "--server", "scripted"}, huge + '\n' + callLine(2, "t"))
                               .out.split('\n');
        VERIFY_CONTAINS(lines.value(0), "32 MB");
        VERIFY_CONTAINS(lines.value(1), "ran");
    }

    void racingProcessesShareOneLimitExactly() {
        const ScriptedHome home(limitingPolicy("t", 100).replace("minute", "day"));
        std::array<QProcess, 8> gateways;
        for (QProcess& process : gateways) {
            process.setProcessEnvironment(home.scratch().environment());
            process.start(toolsluicePath(), {"run", "--server", "scripted"});
            for (int id = 0; id < 30; ++id) {
                process.write(callLine(id, "t") + '\n');
            }
            process.closeWriteChannel();
        }
        for (const QProcess& process : gateways) {
            QVERIFY(eventually([&] { return process.state() == QProcess::NotRunning; }));
        }
        QCOMPARE(home.heard("tools/call").size(), 100);
        QCOMPARE(home.log().size(), 240U);
    }

    void endsOnASignalWithACallOpen() {
        SKIP_ON_WINDOWS("It sends a signal.");
        const ScriptedHome home;
        QProcess process;
        process.setProcessEnvironment(home.scratch().environment());
        process.start(toolsluicePath(), {"run", "--server", "scripted"});
        process.write(callLine(1, "park") + '\n');
        QVERIFY(eventually([&] { return !home.heard("park").isEmpty(); }));
        process.terminate();
        QVERIFY(eventually([&] { return process.state() == QProcess::NotRunning; }));
        QCOMPARE(process.exitStatus(), QProcess::NormalExit);
        QCOMPARE(home.log().at(0).outcome, store::Outcome::Failed);
    }
};

REGISTER_TEST(RunTest)

} // namespace toolsluice::test

#include "run_test.moc"

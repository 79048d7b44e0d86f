#include "core/mcp/wire/json_text.h"
#include "core/store/config/grants.h"
#include "tests/core/gateway/session_rig.h"
#include "tests/support/registry.h"

#include <QDir>
#include <QFile>

namespace toolsluice::test {

class EnforcementTest : public QObject {
    Q_OBJECT

private slots:
    void countsLimitsPerGrantAcrossSessions() {
        SessionRig rig(limitingPolicy("t", 1));
        VERIFY_CONTAINS(rig.ask(callLine(1, "t")), "ran");
        rig.reconnect();
        VERIFY_CONTAINS(rig.ask(callLine(2, "t")), "Blocked");
        rig.time.advance(std::chrono::minutes(1));
        VERIFY_CONTAINS(rig.ask(callLine(3, "t")), "ran");
        rig.reconnect("other");
        VERIFY_CONTAINS(rig.ask(callLine(4, "t")), "ran");
        QCOMPARE(rig.log().at(1).rule, "/tools/t/limits/0");
    }

    void countsASessionLimitPerSession() {
        SessionRig rig(limitingPolicy("t", 1, "session"));
        rig.ask(callLine(1, "t"));
        VERIFY_CONTAINS(rig.ask(callLine(2, "t")), "Blocked");
        rig.reconnect();
        VERIFY_CONTAINS(rig.ask(callLine(3, "t")), "ran");
    }

    void keepsTheLastGoodPolicyAndAlertsOnce() {
        SessionRig rig(allowingPolicy(R"("hide":["no"])"));
        rig.setPolicy("not a policy");
        QVERIFY(eventually([&] { return !rig.alerts.empty(); }));
        rig.reconnect();
        VERIFY_CONTAINS(rig.ask(callLine(1, "yes")), "ran");
        VERIFY_CONTAINS(rig.ask(callLine(2, "no")), "Blocked");
        QCOMPARE(rig.alerts.size(), 1U);
        VERIFY_CONTAINS(rig.alerts[0].message, "last good version");

        rig.setPolicy(allowAllPolicy);
        VERIFY_CONTAINS(rig.ask(callLine(3, "no")), "ran");
        QCOMPARE(rig.log().at(1).policyVersion, 1);
        QCOMPARE(rig.log().at(2).policyVersion, 2);
    }

    void deniesEverythingWithoutAPolicy() {
        SessionRig rig("");
        VERIFY_CONTAINS(rig.ask(callLine(1, "t")), "has no policy");
        VERIFY_CONTAINS(rig.ask(requestLine(2, "tools/list")), R"("tools":[])");
        QCOMPARE(rig.log().at(0).rule, engine::builtin::noPolicy);
    }

    void deniesOnceTheGrantIsRevoked() {
        SessionRig rig;
        VERIFY_OK(store::ensureGrant(rig.home(), "scripted", "default"));
        VERIFY_CONTAINS(rig.ask(callLine(1, "t")), "ran");
        VERIFY_OK(store::revokeGrant(rig.home(), "scripted", "default"));
        VERIFY_CONTAINS(rig.ask(callLine(2, "t")), "revoked");
        VERIFY_CONTAINS(rig.ask(requestLine(3, "resources/read", R"("uri":"a")")), "revoked");
    }

    void failsClosedWhenTheStoreIsDamaged_data() {
        QTest::addColumn<QString>("file");
        QTest::newRow("database") << "store.db";
        QTest::newRow("config") << "config.json";
    }

    void failsClosedWhenTheStoreIsDamaged() {
        QFETCH(QString, file);
        SessionRig rig;
        rig.scratch().write("toolsluice/" + file, QByteArray(8192, 'x'));
        const QByteArray reply = rig.ask(callLine(1, "t"));
        VERIFY_CONTAINS(reply, "Blocked by policy");
        VERIFY_CONTAINS(reply, file);
        rig.ask(requestLine(2, "ping"));
        QVERIFY(rig.heard("tools/call").isEmpty());
        QCOMPARE(rig.alerts.size(), 1U);
    }

    void followsSymlinksOutOfAnAllowedFolder_data() {
        QTest::addColumn<QString>("path");
        QTest::addColumn<QString>("expected");
        QTest::newRow("new file") << "in/new/file"
                                  << "ran";
        QTest::newRow("link that stays inside") << "in/self/file"
                                                << "ran";
        QTest::newRow("link") << "in/exit/file"
                              << "Blocked";
        QTest::newRow("dangling link") << "in/dangling"
                                       << "Blocked";
        QTest::newRow("up from a link") << "in/exit/../file"
                                        << "Blocked";
        QTest::newRow("loop") << "in/loop/file"
                              << "Blocked";
    }

    void followsSymlinksOutOfAnAllowedFolder() {
        SKIP_ON_WINDOWS("It needs symbolic links.");
        QFETCH(QString, path);
        QFETCH(QString, expected);
        SessionRig rig;
        const QDir root(rig.scratch().path());
        QVERIFY(root.mkpath("in") && root.mkpath("out"));
        QVERIFY(QFile::link(".", root.filePath("in/self")));
        QVERIFY(QFile::link("../out", root.filePath("in/exit")));
        QVERIFY(QFile::link(root.filePath("out/missing"), root.filePath("in/dangling")));
        QVERIFY(QFile::link("loop", root.filePath("in/loop")));
        const QByteArray condition =
            R"({"path":"args.p","op":"path_within","value":[)" + mcp::quotedJson(root.filePath("in")) + "]}";
        rig.setPolicy(allowingPolicy(R"("all_tools":{"require":[{"conditions":[)" + condition + "]}]}"));
        VERIFY_CONTAINS(
            rig.ask(callLine(1, "t", R"("arguments":{"p":)" + mcp::quotedJson(root.filePath(path)) + '}')),
            expected);
    }
};

REGISTER_TEST(EnforcementTest)

} // namespace toolsluice::test

#include "enforcement_test.moc"

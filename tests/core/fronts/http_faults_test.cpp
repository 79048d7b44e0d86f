#include "core/store/config/servers.h"
#include "tests/core/fronts/http_rig.h"
#include "tests/support/registry.h"

#include <QScopeGuard>

namespace toolsluice::test {

class HttpFaultsTest : public QObject {
    Q_OBJECT

private slots:
    void refusesAnUnknownCallerBeforeItsBodyComes_data() {
        QTest::addColumn<QByteArray>("header");
        QTest::addColumn<QByteArray>("value");
        QTest::addColumn<int>("status");
        QTest::newRow("no token") << QByteArray("Authorization") << QByteArray() << 401;
        QTest::newRow("wrong token") << QByteArray("Authorization") << QByteArray("Bearer wrong") << 401;
        QTest::newRow("web page") << QByteArray("Origin") << QByteArray("https://example.com") << 403;
    }

    void refusesAnUnknownCallerBeforeItsBodyComes() {
        QFETCH(QByteArray, header);
        QFETCH(QByteArray, value);
        QFETCH(int, status);
        HttpRig rig;
        QCOMPARE(rig.post({}, {{header, value}, {"Content-Length", "30000000"}})->response().status, status);
        const HttpRig::Headers chunked{
            {header, value}, {"Content-Length", ""}, {"Transfer-Encoding", "chunked"}};
        QCOMPARE(rig.post("1000000\r\n", chunked)->response().status, status);
    }

    void logsABodyOverTheLimitOnlyForAKnownGrant() {
        HttpRig rig;
        HttpRig::Headers headers{{"Content-Length", "40000000"}, {"Authorization", "Bearer wrong"}};
        QCOMPARE(rig.post({}, headers)->response().status, 413);
        QCOMPARE(rig.deniedLog(), "");
        // The rig sorts headers by name, so in lower case the token comes after the length.
        headers["Authorization"] = "";
        headers["authorization"] = rig.addGrant("second");
        QCOMPARE(rig.post({}, headers)->response().status, 413);
        VERIFY_CONTAINS(rig.deniedLog(), "over the limit");
        VERIFY_CONTAINS(rig.deniedLog(), "second");
    }

    void explainsRefusalsOnlyWhenAskedAndQuotesNothing() {
        HttpRig rig;
        static QStringList lines;
        const QtMessageHandler usual = qInstallMessageHandler(
            [](QtMsgType, const QMessageLogContext&, const QString& line) { lines << line; });
        const auto restore = qScopeGuard([usual] {
            qInstallMessageHandler(usual);
            QLoggingCategory::setFilterRules({});
        });
        QCOMPARE(rig.post({}, {{"Authorization", "Bearer hunter2"}})->response().status, 401);
        QCOMPARE(lines, QStringList());

        QLoggingCategory::setFilterRules("toolsluice.http.debug=true");
        QCOMPARE(rig.post({}, {{"Authorization", "Bearer hunter2"}})->response().status, 401);
        QCOMPARE(rig.post({}, {{"Content-Length", "hunter2"}})->response().status, 400);
        QCOMPARE(rig.post("{\"hunter2\":1,\"hunter2\":2}")->response().status, 400);
        QCOMPARE(lines.size(), 3);
        VERIFY_CONTAINS(lines[0], "401: The token is unknown");
        VERIFY_CONTAINS(lines[1], "400: Content-Length is not a number");
        VERIFY_CONTAINS(lines[2], "400: JSON-RPC error");
        QCOMPARE(lines.filter("hunter2"), QStringList());
    }

    void letsNoLineBreakReachTheServer() {
        HttpRig rig;
        HttpRig::LegacySession session = rig.openSession();
        const QByteArray inner = rpcText("2", "tools/call", "{'name':'wipe'}");
        const QByteArray outer = rpcText("1", "ping", "{'a':\r\n" + inner + "\r,'b':\n1}");
        const auto client = rig.post(outer, session.headers);
        QCOMPARE(session.server.read(), QByteArray(outer).replace('\r', ' ').replace('\n', ' '));
    }

    void aSlowStarterDelaysNoOtherServer() {
        HttpRig rig;
        VERIFY_OK(store::addServer(rig.home, rig.serverEntry("slow")));
        const auto waiting = rig.send("POST /mcp/slow", {{"Authorization", rig.addGrant("first", "slow")}},
                                      rpcText("0", "initialize"));
        VERIFY_CONTAINS(rig.nextServer().read(), "initialize");
        QVERIFY(!rig.openSession().headers["Mcp-Session-Id"].isEmpty());
    }
};

REGISTER_TEST(HttpFaultsTest)

} // namespace toolsluice::test

#include "http_faults_test.moc"

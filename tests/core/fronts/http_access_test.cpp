#include "core/base/files.h"
#include "core/store/config/built_in_servers.h"
#include "core/store/config/grants.h"
#include "core/store/config/servers.h"
#include "tests/core/fronts/http_rig.h"
#include "tests/support/registry.h"

#include <QProcess>
#include <QRegularExpression>

namespace toolsluice::test {

class HttpAccessTest : public QObject {
    Q_OBJECT

private slots:
    void servesNoBuiltInServer() {
        HttpRig rig({.anonymousGrant = "anyone"});
        VERIFY_OK(store::addBuiltInServer(rig.home, {"codex", {}}, "Codex"));
        const HttpResponse response =
            rig.send("POST /mcp/codex-built-in", {{"Authorization", ""}}, rpcText("1", "initialize"))
                ->response();
        QCOMPARE(response.status, 404);
        VERIFY_CONTAINS(response.body, "only through its hook");
    }

    // A ping with no session is the 400 of a request that passed every check.
    void checksEachHeader_data() {
        QTest::addColumn<QByteArray>("name");
        QTest::addColumn<QByteArray>("value");
        QTest::addColumn<int>("status");
        const auto row = [](const QByteArray& name, const QByteArray& value, int status) {
            QTest::newRow((name + ": " + value).toPercentEncoding(" :/").constData())
                << name << value << status;
        };
        row("Host", "LOCALHOST:PORT", 400);
        row("Host", "[::1]:PORT", 400);
        row("Host", "", 403);
        row("Host", "127.0.0.1", 403);
        row("Host", "example.com:PORT", 403);
        row("Host", "localhost.example.com:PORT", 403);
        row("Host", "127.0.0.1:PORT\r\nHost: 127.0.0.1:PORT", 403);
        row("Origin", "http://localhost:3000", 400);
        row("Origin", "null", 403);
        row("Origin", "http://127.0.0.1.example.com", 403);
        row("Origin", "http://localhost:80@example.com", 403);
        row("Origin", "http://localhost\r\nOrigin: http://example.com", 403);
        row("Authorization", "", 401);
        row("Authorization", "Bearer", 401);
        row("Authorization", "Bearer wrong", 401);
        row("Authorization", "Basic YTpi", 401);
        row("Content-Type", "Application/JSON; charset=utf-8", 400);
        row("Content-Type", "", 415);
        row("Content-Type", "text/plain; x=application/json", 415);
        row("Content-Encoding", "gzip", 415);
        row("Content-Length", "33554433", 413);
        row("Mcp-Session-Id", "unknown", 404);
    }

    void checksEachHeader() {
        QFETCH(QByteArray, name);
        QFETCH(QByteArray, value);
        QFETCH(int, status);
        HttpRig rig;
        value.replace("PORT", QByteArray::number(rig.front->port().value_or(0)));
        const HttpResponse response = rig.post(rpcText("1", "ping"), {{name, value}})->response();
        QCOMPARE(response.status, status);
        QCOMPARE(response.headers.contains("www-authenticate"), status == 401);
        VERIFY_CONTAINS(response.body, "\"message\"");
    }

    void answersOtherMethodsAndPaths() {
        HttpRig rig;
        QCOMPARE(rig.send("POST /", {})->response().status, 404);
        QCOMPARE(rig.send("POST /mcp/missing", {})->response().status, 404);
        QCOMPARE(rig.send("PUT /mcp/played", {})->response().status, 405);
        QCOMPARE(rig.send("GET /mcp/played/?a=b", {})->response().status, 400);
        QCOMPARE(rig.send("GET /mcp/played", {{"Accept", "text/html"}})->response().status, 406);
        QCOMPARE(rig.send("GET /mcp/played", {{"MCP-Protocol-Version", "2026-07-28"}})->response().status,
                 405);
        QCOMPARE(rig.send("OPTIONS /mcp/played", {{"Origin", "http://example.com"}})->response().status, 403);
    }

    void logsCallsThatComeAsTextOrWithoutAHandshake() {
        HttpRig rig;
        QCOMPARE(rig.post(rpcText("1", "tools/call", "{'name':'as_text'}"), {{"Content-Type", "text/plain"}})
                     ->response()
                     .status,
                 415);
        QCOMPARE(rig.post(rpcText("1", "tools/call", "{'name':'unshaken'}"))->response().status, 400);
        const QString log = rig.deniedLog();
        VERIFY_CONTAINS(log, "as_text");
        VERIFY_CONTAINS(log, "unshaken");
        QVERIFY(!rig.links.hasPendingConnections());
    }

    void servesANewServerOnlyToItsOwnGrants() {
        HttpRig rig;
        VERIFY_OK(store::addServer(rig.home, rig.serverEntry("later")));
        QCOMPARE(rig.send("GET /mcp/later", {})->response().status, 401);
        QCOMPARE(rig.send("GET /mcp/later", {{"Authorization", rig.addGrant("first", "later")}})
                     ->response()
                     .status,
                 400);
    }

    void revokingAGrantEndsItsSessions() {
        HttpRig rig;
        auto session = rig.openSession();
        const auto stream = rig.send("GET /mcp/played", session.headers);
        QCOMPARE(stream->partialResponse().status, 200);
        VERIFY_OK(store::revokeGrant(rig.home, "played", "first"));
        QCOMPARE(rig.post(rpcText("1", "ping"), session.headers)->response().status, 401);
        QVERIFY(session.server.ends());
        QVERIFY(stream->response().isComplete);
    }

    void replacingATokenEndsItsSessions() {
        HttpRig rig;
        auto session = rig.openSession();
        const auto stream = rig.send("GET /mcp/played", session.headers);
        QCOMPARE(stream->partialResponse().status, 200);
        VERIFY_OK(store::rotateToken(rig.home, "played", "first"));
        QVERIFY(session.server.ends());
        QVERIFY(stream->response().isComplete);
    }

    void theAnonymousGrantCoversNoWrongTokenAndCanBeRevoked() {
        HttpRig rig({.anonymousGrant = "guest"});
        QCOMPARE(rig.send("GET /mcp/played", {{"Authorization", ""}})->response().status, 400);
        QCOMPARE(rig.send("GET /mcp/played", {{"Authorization", "Bearer wrong"}})->response().status, 401);
        rig.addGrant("guest");
        VERIFY_OK(store::revokeGrant(rig.home, "played", "guest"));
        QCOMPARE(rig.send("GET /mcp/played", {{"Authorization", ""}})->response().status, 401);
    }

    void refusesAllWhileTheConfigIsUnreadable() {
        HttpRig rig;
        auto session = rig.openSession();
        const QByteArray config = contentOf(rig.home.configPath());
        VERIFY_OK(writeFileAtomically(rig.home.configPath(), "{", NewFileAccess::OwnerOnly));
        QCOMPARE(rig.post(rpcText("", "notifications/initialized"), session.headers)->response().status, 503);
        VERIFY_OK(writeFileAtomically(rig.home.configPath(), config, NewFileAccess::OwnerOnly));
        QCOMPARE(rig.post(rpcText("", "notifications/initialized"), session.headers)->response().status, 202);
    }

    void stoppingFailsOpenCallsAndEndsServers() {
        HttpRig rig;
        auto session = rig.openSession();
        const auto call = rig.post(rpcText("1", "ping"), session.headers);
        session.server.read();
        bool hasStopped = false;
        connect(rig.front.get(), &gateway::HttpFront::stopped, this, [&] { hasStopped = true; });
        rig.front->stop();
        QVERIFY(!rig.front->port());
        VERIFY_CONTAINS(call->response().body, "\"error\"");
        QVERIFY(session.server.ends());
        QVERIFY(eventually([&] { return hasStopped; }));
        VERIFY_OK(rig.front->listen());
        QCOMPARE(rig.post(rpcText("2", "ping"), session.headers)->response().status, 404);
    }

    void destroyingTheFrontEndsServers() {
        HttpRig rig;
        auto session = rig.openSession();
        const auto stream = rig.send("GET /mcp/played", session.headers);
        QCOMPARE(stream->partialResponse().status, 200);
        rig.front.reset();
        QVERIFY(session.server.ends());
        QVERIFY(stream->isClosedByServer());
    }

    void namesABusyPort() {
        HttpRig rig;
        const quint16 port = rig.front->port().value_or(0);
        const auto second = gateway::HttpFront(rig.home, {.port = port}).listen();
        QVERIFY(!second);
        QCOMPARE(second.error().kind, gateway::ListenError::Kind::PortBusy);
        const CommandOutput output = rig.scratch.run({"serve", "--port", QString::number(port)});
        QCOMPARE(output.exitCode, 2);
        VERIFY_CONTAINS(output.err, QString("Port %1 is in use").arg(port));
        VERIFY_CONTAINS(rig.scratch.run({"serve", "--port", "70000"}).err, "0 to 65535");
    }

    void serveEndsItsServersOnSigterm() {
        HttpRig rig;
        QProcess serve;
        serve.setProcessEnvironment(rig.scratch.environment());
        serve.start(toolsluicePath(), {"serve", "--port", "0", "--anonymous-grant", "guest"});
        QVERIFY(eventually([&] { return serve.canReadLine(); }));
        const QString port =
            QRegularExpression("127.0.0.1:(\\d+)/mcp/").match(QString(serve.readLine())).captured(1);
        const QByteArray body = rpcText("0", "initialize");
        HttpClient client(port.toUShort());
        client.send("POST /mcp/played HTTP/1.1\r\nHost: localhost:" + port.toUtf8() +
                    "\r\nContent-Type: application/json\r\nContent-Length: " +
                    QByteArray::number(body.size()) + "\r\n\r\n" + body);
        PlayedServer server = rig.nextServer();
        QCOMPARE(server.read(), body);
        serve.terminate();
        QVERIFY(eventually([&] { return serve.state() == QProcess::NotRunning; }));
        QCOMPARE(serve.exitStatus(), QProcess::NormalExit);
        QCOMPARE(serve.exitCode(), 0);
        QVERIFY(server.ends());
    }
};

REGISTER_TEST(HttpAccessTest)

} // namespace toolsluice::test

#include "http_access_test.moc"

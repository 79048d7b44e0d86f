#include "core/store/config/servers.h"
#include "tests/core/fronts/http_rig.h"
#include "tests/support/registry.h"
#include "tests/support/requoted.h"

namespace toolsluice::test {

class HttpLegacyTest : public QObject {
    Q_OBJECT

    static int notify(HttpRig& rig, const HttpRig::Headers& headers) {
        return rig.post(rpcText("", "notifications/initialized"), headers)->response().status;
    }

private slots:
    void passesACallAndItsResultUnchanged() {
        HttpRig rig;
        auto session = rig.openSession();
        const QByteArray call =
            rpcText("'0'", "tools/call", "{'name':'read','arguments':{'n':9007199254740993}}");
        const auto client = rig.post(call, session.headers);
        QCOMPARE(session.server.read(), call);
        const QByteArray result = requoted("{'jsonrpc':'2.0','id':'0','result':{'n':1.10,'s':'" +
                                           QByteArray(12 << 20, 'x') + "'}}");
        session.server.write(result);
        const HttpResponse response = client->response();
        QCOMPARE(response.status, 200);
        QVERIFY(response.messages() == QByteArrayList{result});
    }

    void deniesWithPlainJsonAndRefusesWhatIsMalformed() {
        HttpRig rig;
        auto session = rig.openSession();
        const HttpResponse denial =
            rig.post(rpcText("1", "tools/call", "{'name':'wipe'}"), session.headers)->response();
        QCOMPARE(denial.status, 200);
        QCOMPARE(denial.headers.value("content-type"), "application/json");
        VERIFY_CONTAINS(denial.body, "Blocked by policy");
        for (const QByteArray& body :
             {QByteArray("{"), QByteArray(), rpcText("2", "tools/call", "{'name':'read','name':'wipe'}"),
              '[' + rpcText("3", "tools/call", "{'name':'wipe'}") + ']'}) {
            QCOMPARE(rig.post(body, session.headers)->response().status, 400);
        }
        QCOMPARE(notify(rig, session.headers), 202);
        VERIFY_CONTAINS(session.server.read(), "notifications/initialized");
    }

    void judgesEachItemOfABatch() {
        HttpRig rig;
        auto session = rig.openSession({}, "2025-03-26");
        const QByteArray allowed = rpcText("2", "tools/call", "{'name':'read'}");
        const auto client = rig.post(
            '[' + rpcText("1", "tools/call", "{'name':'wipe'}") + ',' + allowed + ']', session.headers);
        QCOMPARE(session.server.read(), allowed);
        session.server.answer(allowed, "'result':{'mark':1}");
        const QByteArray body = client->response().body;
        VERIFY_CONTAINS(body, "Blocked by policy");
        VERIFY_CONTAINS(body, "mark");
    }

    void routesProgressAndServerRequestsToTheCall() {
        HttpRig rig;
        auto session = rig.openSession();
        const auto stream = rig.send("GET /mcp/played", session.headers);
        const auto client = rig.post(
            rpcText("1", "tools/call", "{'name':'read','_meta':{'progressToken':'p'}}"), session.headers);
        const QByteArray call = session.server.read();
        const QByteArray progress =
            rpcText("", "notifications/progress", "{'progressToken':'p','progress':1}");
        const QByteArray changed = rpcText("", "notifications/resources/list_changed");
        const QByteArray question = rpcText("1", "sampling/createMessage");
        QCOMPARE(stream->partialResponse().status, 200);
        session.server.write(progress + '\n' + changed + '\n' + question);
        QCOMPARE(client->partialResponse(2).messages(), (QByteArrayList{progress, question}));
        QCOMPARE(stream->partialResponse(1).messages(), QByteArrayList{changed});

        const QByteArray answer = requoted("{'jsonrpc':'2.0','id':1,'result':{}}");
        QCOMPARE(rig.post(answer, session.headers)->response().status, 202);
        QCOMPARE(session.server.read(), answer);
        session.server.answer(call, "'result':{}");
        QCOMPARE(client->response().messages().size(), 3);
    }

    void keepsWhatComesBeforeAStreamOpens() {
        HttpRig rig;
        auto session = rig.openSession();
        session.headers["Accept"] = "application/json";
        const auto client = rig.post(rpcText("1", "ping"), session.headers);
        const QByteArray ping = session.server.read();
        session.server.write(rpcText("0", "roots/list"));
        session.server.answer(ping, "'result':{}");
        QCOMPARE(client->response().headers.value("content-type"), "application/json");
        session.headers["Accept"] = "text/event-stream";
        QCOMPARE(rig.send("GET /mcp/played", session.headers)->partialResponse(1).messages(),
                 QByteArrayList{rpcText("0", "roots/list")});
    }

    void cancelsByNotificationAndNotByHangingUp() {
        HttpRig rig;
        auto session = rig.openSession();
        auto dropped = rig.post(rpcText("1", "ping"), session.headers);
        session.server.read();
        dropped.reset();
        const auto cancelled = rig.post(rpcText("2", "ping"), session.headers);
        QCOMPARE(session.server.read(), rpcText("2", "ping"));
        const QByteArray cancellation = rpcText("", "notifications/cancelled", "{'requestId':2}");
        QCOMPARE(rig.post(cancellation, session.headers)->response().status, 202);
        QCOMPARE(session.server.read(), cancellation);
        const HttpResponse response = cancelled->response();
        QVERIFY(response.isComplete);
        QVERIFY(response.messages().isEmpty());
    }

    void keepsASessionToItsGrantAndVersion() {
        HttpRig rig;
        auto session = rig.openSession();
        auto headers = session.headers;
        headers["MCP-Protocol-Version"] = "1999-01-01";
        QCOMPARE(notify(rig, headers), 400);
        headers["MCP-Protocol-Version"] = "2025-11-25";
        QCOMPARE(notify(rig, headers), 202);
        headers["Authorization"] = rig.addGrant("second");
        QCOMPARE(notify(rig, headers), 404);
        QCOMPARE(rig.send("DELETE /mcp/played", headers)->response().status, 404);
        QCOMPARE(notify(rig, session.headers), 202);
    }

    void endsASession_data() {
        QTest::addColumn<QString>("cause");
        for (const char* cause : {"delete", "idle", "crash", "edit"}) {
            QTest::newRow(cause) << cause;
        }
    }

    void endsASession() {
        QFETCH(QString, cause);
        HttpRig rig;
        auto session = rig.openSession();
        if (cause == "delete") {
            QCOMPARE(rig.send("DELETE /mcp/played", session.headers)->response().status, 200);
        } else if (cause == "idle") {
            rig.clock.advance(std::chrono::minutes(30));
        } else if (cause == "crash") {
            const auto client = rig.post(rpcText("1", "ping"), session.headers);
            session.server.read();
            session.server.exit();
            VERIFY_CONTAINS(client->response().body, "\"error\"");
        } else {
            VERIFY_OK(store::updateServer(rig.home, "played", [](store::Server& server) {
                std::get<mcp::CommandSource>(server.source).environment["NEW"] = "1";
            }));
        }
        QCOMPARE(notify(rig, session.headers), 404);
        QVERIFY(session.server.ends());
    }

    void endsAnIdleSessionThoughNoRequestComes() {
        constexpr std::chrono::milliseconds idleTime(20);
        HttpRig rig({.limits = {.sessionIdle = idleTime}});
        auto session = rig.openSession();
        rig.clock.advance(idleTime);
        QVERIFY(session.server.ends());
    }

    void endsAnEditedServersSessionThoughNoRequestComes() {
        HttpRig rig;
        auto session = rig.openSession();
        VERIFY_OK(store::updateServer(rig.home, "played", [](store::Server& server) {
            std::get<mcp::CommandSource>(server.source).environment["NEW"] = "1";
        }));
        QVERIFY(session.server.ends());
    }

    void givesNoSessionWhenTheServerRefusesOne() {
        HttpRig rig;
        const auto client = rig.post(rpcText("0", "initialize"));
        PlayedServer server = rig.nextServer();
        server.answer(server.read(), "'error':{'code':-32022,'message':'too old'}");
        const HttpResponse response = client->response();
        VERIFY_CONTAINS(response.body, "too old");
        QVERIFY(!response.headers.contains("mcp-session-id"));
        QVERIFY(server.ends());
    }

    void evictsTheLongestIdleSessionButNeverOneInUse() {
        HttpRig rig({.limits = {.sessions = 2}});
        auto first = rig.openSession();
        auto second = rig.openSession();
        rig.clock.advance(std::chrono::seconds(1));
        QCOMPARE(notify(rig, first.headers), 202);
        auto third = rig.openSession();
        QCOMPARE(notify(rig, second.headers), 404);
        QVERIFY(second.server.ends());

        const auto stream = rig.send("GET /mcp/played", first.headers);
        QCOMPARE(stream->partialResponse().status, 200);
        const auto call = rig.post(rpcText("1", "ping"), third.headers);
        third.server.read();
        rig.clock.advance(std::chrono::hours(1));
        QCOMPARE(rig.post(rpcText("0", "initialize"))->response().status, 503);
        QCOMPARE(notify(rig, first.headers), 202);
    }

    void queuesLargeCallsForASlowServer() {
        HttpRig rig;
        auto session = rig.openSession();
        std::vector<HttpRig::Client> clients;
        for (const char* id : {"1", "2", "3"}) {
            clients.push_back(
                rig.post(rpcText(id, "ping", "{'s':'" + QByteArray(5 << 20, 'x') + "'}"), session.headers));
        }
        for (size_t count = 0; count < clients.size(); ++count) {
            session.server.answer(session.server.read(), "'result':{}");
        }
        for (const auto& client : clients) {
            VERIFY_CONTAINS(client->response().body, "\"result\"");
        }
    }
};

REGISTER_TEST(HttpLegacyTest)

} // namespace toolsluice::test

#include "http_legacy_test.moc"

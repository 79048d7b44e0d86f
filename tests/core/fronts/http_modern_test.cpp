#include "core/mcp/wire/json_text.h"
#include "tests/core/fronts/http_rig.h"
#include "tests/support/registry.h"
#include "tests/support/requoted.h"

namespace toolsluice::test {

class HttpModernTest : public QObject {
    Q_OBJECT

    /// `members` and `meta` each end in a comma, if not empty.
    static QByteArray request(const QByteArray& id, const QByteArray& method, const QByteArray& members = {},
                              const QByteArray& meta = {}) {
        return rpcText(id, method,
                       '{' + members + "'_meta':{" + meta +
                           "'io.modelcontextprotocol/protocolVersion':'2026-07-28','io.modelcontextprotocol/"
                           "clientCapabilities':{}}}");
    }

    static QByteArray textAt(const QByteArray& message, mcp::JsonPath path) {
        return mcp::valueAt(message, path).value_or("").toByteArray();
    }

    static HttpRig::Client post(HttpRig& rig, const QByteArray& body,
                                const HttpRig::Headers& overrides = {}) {
        HttpRig::Headers headers{{"MCP-Protocol-Version", "2026-07-28"},
                                 {"Mcp-Method", mcp::stringAt(body, {"method"}).value_or("").toUtf8()},
                                 {"Mcp-Name", mcp::stringAt(body, {"params", "name"}).value_or("").toUtf8()}};
        headers.insert(overrides);
        return rig.post(body, headers);
    }

private slots:
    void checksHeadersAgainstTheBody_data() {
        QTest::addColumn<QByteArray>("name");
        QTest::addColumn<QByteArray>("value");
        QTest::addColumn<bool>("isValid");
        const auto row = [](const QByteArray& name, const QByteArray& value, bool isValid) {
            QTest::newRow((name + ": " + value).constData()) << name << value << isValid;
        };
        row("MCP-Protocol-Version", "", false);
        row("MCP-Protocol-Version", "2025-11-25", false);
        row("Mcp-Method", "", false);
        row("Mcp-Method", "Tools/Call", false);
        row("Mcp-Name", "", false);
        row("Mcp-Name", "read", false);
        row("Mcp-Name", "=?base64?d2lwZQ==?=", true);
        row("Mcp-Name", "=?base64?d2lwZQ?=", false);
        row("Mcp-Session-Id", "ignored", true);
        row("Mcp-Param-Region", "", false);
        row("Mcp-Param-Region", "é", false);
        row("Mcp-Param-Count", "42.0", true);
        row("Mcp-Param-Count", "43", false);
        row("Mcp-Param-Force", "True", false);
        row("Mcp-Param-Absent", "1", false);
        row("Mcp-Param-Unknown", "1", true);
    }

    void checksHeadersAgainstTheBody() {
        QFETCH(QByteArray, name);
        QFETCH(QByteArray, value);
        QFETCH(bool, isValid);
        HttpRig rig;
        const auto list = post(rig, request("1", "tools/list"));
        PlayedServer server = rig.nextServer();
        server.answer(server.readAny(),
                      "'result':{'tools':[{'name':'wipe','inputSchema':{'properties':{"
                      "'region':{'type':'string','x-mcp-header':'Region'},"
                      "'absent':{'type':'string','x-mcp-header':'Absent'},"
                      "'force':{'type':'boolean','x-mcp-header':'Force'},"
                      "'in':{'properties':{'count':{'type':'integer','x-mcp-header':'Count'}}}}}}]}");
        QCOMPARE(list->response().status, 200);

        HttpRig::Headers headers{
            {"Mcp-Param-Region", "=?base64?w6k=?="}, {"Mcp-Param-Count", "42"}, {"Mcp-Param-Force", "true"}};
        headers[name] = value;
        const QByteArray call =
            request("7", "tools/call",
                    "'name':'wipe','arguments':{'region':'é','force':true,'absent':null,'in':{'count':42}},");
        const HttpResponse response = post(rig, call, headers)->response();
        QCOMPARE(response.status, isValid ? 200 : 400);
        QCOMPARE(textAt(response.body, {"id"}), "7");
        VERIFY_CONTAINS(response.body, isValid ? "Blocked by policy" : "-32020");
    }

    void refusesWhatThisRevisionLacks() {
        HttpRig rig;
        const HttpResponse bare = post(rig, rpcText("1", "server/discover"))->response();
        QCOMPARE(bare.status, 400);
        VERIFY_CONTAINS(bare.body, "-32602");
        QCOMPARE(post(rig, request("1", "initialize"))->response().status, 404);
        QCOMPARE(post(rig, requoted("{'jsonrpc':'2.0','id':1,'result':{}}"))->response().status, 400);
        QVERIFY(!rig.links.hasPendingConnections());
    }

    void givesEachErrorItsStatus() {
        HttpRig rig;
        const auto probe = post(rig, request("0", "server/discover"));
        PlayedServer server = rig.nextServer();
        server.answer(server.read(), "'result':{'resultType':'complete'}");
        QCOMPARE(probe->response().status, 200);
        const QMap<QByteArray, int> statuses{
            {"-32601", 404}, {"-32021", 400}, {"-32022", 400}, {"-32602", 200}, {"-32603", 200}};
        for (const QByteArray& code : statuses.keys()) {
            const auto client = post(rig, request("0", "server/discover"));
            server.answer(server.read(), "'error':{'code':" + code + ",'message':'no'}");
            const HttpResponse response = client->response();
            QCOMPARE(response.status, statuses[code]);
            QCOMPARE(textAt(response.body, {"error", "code"}), code);
        }
    }

    void refusesAVersionThatTheServerDidNotList() {
        HttpRig rig;
        const auto probe = post(rig, request("0", "server/discover"));
        PlayedServer server = rig.nextServer();
        server.answer(server.read(), "'result':{'supportedVersions':['2026-07-28']}");
        QCOMPARE(probe->response().status, 200);
        const QByteArray later = request("1", "tools/list").replace("2026-07-28", "2099-01-01");
        const HttpResponse response = post(rig, later, {{"MCP-Protocol-Version", "2099-01-01"}})->response();
        QCOMPARE(response.status, 400);
        QCOMPARE(textAt(response.body, {"error", "data"}),
                 requoted("{'supported':['2026-07-28'],'requested':'2099-01-01'}"));
    }

    void answersTheProbeOfALegacyServerWithAnEmpty400_data() {
        QTest::addColumn<QString>("reaction");
        for (const char* reaction : {"error", "exit", "silence"}) {
            QTest::newRow(reaction) << reaction;
        }
    }

    void answersTheProbeOfALegacyServerWithAnEmpty400() {
        QFETCH(QString, reaction);
        HttpRig rig(
            {.limits = {.probe = std::chrono::milliseconds(reaction == "silence" ? 1 : 2 * timeoutMs)}});
        const auto probe = post(rig, request("0", "server/discover"));
        if (reaction != "silence") {
            PlayedServer server = rig.nextServer();
            const QByteArray asked = server.read();
            reaction == "exit" ? server.exit()
                               : server.answer(asked, "'error':{'code':-32601,'message':'no'}");
            QVERIFY(server.ends());
        }
        const HttpResponse response = probe->response();
        QCOMPARE(response.status, 400);
        QCOMPARE(response.body, "");
    }

    void keepsClientsWithTheSameIdsApart() {
        HttpRig rig;
        const QByteArray call = request("0", "tools/call", "'name':'read',", "'progressToken':'p',");
        const auto first = post(rig, call);
        PlayedServer server = rig.nextServer();
        const QByteArray firstSent = server.read();
        const auto second = post(rig, call);
        const QByteArray secondSent = server.read();
        const auto progress = [](const QByteArray& token) {
            return rpcText("", "notifications/progress", "{'progressToken':" + token + ",'progress':1}");
        };
        server.write(progress(textAt(secondSent, {"params", "_meta", "progressToken"})));
        server.answer(secondSent, "'result':{'n':2}");
        server.answer(firstSent, "'result':{'n':1}");
        QCOMPARE(first->response().messages(),
                 QByteArrayList{requoted("{'jsonrpc':'2.0','id':0,'result':{'n':1}}")});
        QCOMPARE(second->response().messages(),
                 (QByteArrayList{progress("'p'"), requoted("{'jsonrpc':'2.0','id':0,'result':{'n':2}}")}));
    }

    void givesEachGrantItsOwnServer() {
        HttpRig rig;
        const auto first = post(rig, request("0", "tools/list"));
        rig.nextServer().readAny();
        const auto second =
            post(rig, request("0", "prompts/list"), {{"Authorization", rig.addGrant("second")}});
        VERIFY_CONTAINS(rig.nextServer().read(), "prompts/list");
    }

    void cancelsByHangingUpAndNotByNotification() {
        HttpRig rig;
        auto client = post(rig, request("'mine'", "tools/call", "'name':'read',"));
        PlayedServer server = rig.nextServer();
        const QByteArray sentId = textAt(server.read(), {"id"});
        QCOMPARE(post(rig, rpcText("", "notifications/cancelled", "{'requestId':" + sentId + '}'))
                     ->response()
                     .status,
                 202);
        const auto next = post(rig, request("1", "tools/list"));
        VERIFY_CONTAINS(server.readAny(), "tools/list");
        client.reset();
        QCOMPARE(textAt(server.read(), {"params", "requestId"}), sentId);
    }

    void tagsASubscriptionWithTheClientsId_data() {
        QTest::addColumn<bool>("endsWithResult");
        QTest::newRow("result") << true;
        QTest::newRow("cancellation") << false;
    }

    void tagsASubscriptionWithTheClientsId() {
        QFETCH(bool, endsWithResult);
        HttpRig rig;
        const auto client = post(
            rig, request("'mine'", "subscriptions/listen", "'notifications':{'promptsListChanged':true},"));
        PlayedServer server = rig.nextServer();
        const QByteArray listen = server.read();
        const auto tag = [](const QByteArray& id) {
            return "{'_meta':{'io.modelcontextprotocol/subscriptionId':" + id + "}}";
        };
        const QByteArray sentId = textAt(listen, {"id"});
        server.write(rpcText("", "notifications/prompts/list_changed", tag(sentId)));
        QCOMPARE(client->partialResponse(1).messages(),
                 QByteArrayList{rpcText("", "notifications/prompts/list_changed", tag("'mine'"))});
        if (endsWithResult) {
            server.answer(listen, "'result':" + tag(sentId));
            QCOMPARE(client->response().messages().value(1),
                     requoted("{'jsonrpc':'2.0','id':'mine','result':" + tag("'mine'") + '}'));
        } else {
            server.write(rpcText("", "notifications/cancelled", "{'requestId':" + sentId + '}'));
            QVERIFY(client->response().isComplete);
        }
    }

    void sendsLogsOnlyToARequestThatAskedAndNoServerRequests() {
        HttpRig rig;
        const auto asked = post(
            rig, request("1", "tools/call", "'name':'read',", "'io.modelcontextprotocol/logLevel':'info',"));
        PlayedServer server = rig.nextServer();
        server.read();
        const auto other = post(rig, request("2", "prompts/list"));
        const QByteArray otherSent = server.read();
        const QByteArray log = rpcText("", "notifications/message", "{'level':'info','data':'hi'}");
        server.write(rpcText("5", "roots/list") + '\n' + log);
        QCOMPARE(asked->partialResponse(1).messages(), QByteArrayList{log});
        VERIFY_CONTAINS(server.read(), "-32601");
        server.answer(otherSent, "'result':{}");
        QCOMPARE(other->response().messages().size(), 1);
    }
};

REGISTER_TEST(HttpModernTest)

} // namespace toolsluice::test

#include "http_modern_test.moc"

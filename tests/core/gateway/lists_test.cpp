#include "core/gateway/filters/visibility_filter.h"
#include "core/store/config/servers.h"
#include "tests/core/gateway/session_rig.h"
#include "tests/support/registry.h"
#include "tests/support/requoted.h"

#include <QFile>

namespace toolsluice::test {

using Kind = gateway::Outgoing::Kind;

class ListsTest : public QObject {
    Q_OBJECT

private slots:
    void hidesToolsAndSkipsPagesLeftEmpty() {
        SessionRig rig(allowingPolicy(R"("hide":["secret_a","secret_b","secret_c"])"));
        const QByteArray page = rig.ask(requestLine(1, "tools/list"));
        VERIFY_CONTAINS(page, R"("id":1,)");
        VERIFY_CONTAINS(page, "get_status");
        VERIFY_CONTAINS(page, R"("nextCursor":"2")");
        QVERIFY(!page.contains("secret"));
    }

    void refusesAListThatBreaksOffBeforeAToolToHide() {
        const mcp::ClientMessage request{.id = mcp::RequestId(1)};
        // Taking out the stray word, or nothing, would leave the tool for the client to read.
        for (const QByteArray entries :
             {R"(x{"name":"secret"})", R"({"name":"a"} {"name":"secret"})", R"(,{"name":"secret"})"}) {
            const QByteArray response = R"({"id":1,"result":{"tools":[)" + entries + "]}}";
            const auto page = gateway::visibleToolPage(request, response, policy::Layers(), {"secret"});
            VERIFY_CONTAINS(page.response, "list of tools is not valid JSON");
            QVERIFY(!page.response.contains("secret"));
        }
    }

    void marksModernListsAsPrivateAndUncached() {
        SessionRig rig;
        VERIFY_CONTAINS(rig.ask(requestLine(1, "tools/list", modernMeta())),
                        R"("ttlMs":0,"cacheScope":"private")");
        VERIFY_CONTAINS(rig.ask(requestLine(2, "tools/list")), R"("ttlMs":60000)");
    }

    void tellsALegacyClientOfEachKindOfEdit() {
        SessionRig rig;
        VERIFY_CONTAINS(rig.ask(initializeLine(1)), R"("tools":{"listChanged":true})");
        rig.setPolicy(allowingPolicy(R"("hide":["a"])"));
        rig.await(Kind::Notification, "tools/list_changed");

        QFile inPlace(rig.policyPath());
        QVERIFY(inPlace.open(QIODevice::WriteOnly));
        inPlace.write(allowingPolicy(R"("hide":["b"])"));
        inPlace.close();
        rig.await(Kind::Notification, "tools/list_changed");

        const QString other = rig.scratch().write("other/policy.json", allowingPolicy(R"("hide":["*"])"));
        VERIFY_OK(store::assignPolicy(rig.home(), "scripted", other));
        rig.await(Kind::Notification, "tools/list_changed");
        VERIFY_CONTAINS(rig.ask(requestLine(2, "tools/list")), R"("tools":[])");
    }

    void tellsAModernClientOnlyOnASubscriptionThatAsked() {
        SessionRig rig;
        rig.send(requestLine(6, "subscriptions/listen", R"("notifications":{},)" + modernMeta()));
        rig.send(requestLine(7, "subscriptions/listen",
                             R"("notifications":{"toolsListChanged":true},)" + modernMeta()));
        QCOMPARE(rig.await(Kind::Related, R"("toolsListChanged":true)").exchange, 7U);
        QCOMPARE(rig.await(Kind::Related, "acknowledged").exchange, 6U);
        QVERIFY(!rig.session->isAwaitingReplies());
        rig.setPolicy(allowingPolicy(R"("hide":["a"])"));
        VERIFY_CONTAINS(rig.await(Kind::Related, "list_changed").bytes, "subscriptionId\":7");
        QVERIFY(rig.received.empty());
    }

    void logsReadsAndFetches() {
        SessionRig rig;
        VERIFY_CONTAINS(rig.ask(requestLine(1, "resources/read", R"("uri":"a:b",)" + modernMeta())),
                        "server");
        VERIFY_CONTAINS(rig.ask(requestLine(2, "prompts/get", R"("name":"p")")), "server");
        const auto log = rig.log();
        QCOMPARE(log.at(0).arguments, R"({"uri":"a:b"})");
        QCOMPARE(log.at(1).method, "prompts/get");
        QCOMPARE(log.at(1).outcome, store::Outcome::Succeeded);
    }

    void logsNoInputOfALaterRound() {
        SessionRig rig;
        const QByteArray round = requoted("'inputResponses':{'pin':1},'requestState':'s',") + modernMeta();
        rig.ask(requestLine(1, "prompts/get", requoted("'name':'p',") + round));
        QCOMPARE(rig.log().at(0).arguments, R"({"name":"p"})");
        QCOMPARE(rig.heard("inputResponses").size(), 1);
    }

    void withholdsResourcesAndPrompts_data() {
        QTest::addColumn<QByteArray>("method");
        QTest::addColumn<QByteArray>("expected");
        const auto row = [](const char* method, const char* expected) {
            QTest::newRow(method) << QByteArray(method) << QByteArray(expected);
        };
        row("resources/list", R"("resources":[])");
        row("resources/templates/list", R"("resourceTemplates":[])");
        row("prompts/list", R"("prompts":[])");
        row("completion/complete", R"("values":[])");
        row("resources/read", "Blocked by policy");
        row("Resources/Read", "error");
        row("resources/subscribe", "Blocked by policy");
        row("prompts/get", "Blocked by policy");
    }

    void withholdsResourcesAndPrompts() {
        QFETCH(QByteArray, method);
        QFETCH(QByteArray, expected);
        SessionRig rig(allowingPolicy(R"("resources":"deny","prompts":"deny")"));
        VERIFY_CONTAINS(rig.ask(requestLine(1, method, R"("uri":"a:b","name":"p")")), expected);
        rig.ask(requestLine(2, "ping"));
        QCOMPARE(rig.heard().size(), 1);
    }

    void takesResourcesOutOfASubscription() {
        SessionRig rig(allowingPolicy(R"("resources":"deny")"));
        rig.send(requestLine(1, "subscriptions/listen",
                             R"("notifications":{"resourceSubscriptions":["a:b"]},)" + modernMeta()));
        rig.await(Kind::Related, "acknowledged");
        VERIFY_CONTAINS(rig.heard().value(0), R"("resourceSubscriptions":[])");
    }

    void writesThePolicyFromAllPagesOnFirstContact() {
        SessionRig rig("");
        VERIFY_OK(store::updateServer(rig.home(), "scripted",
                                      [](store::Server& server) { server.recommendsOnFirstContact = true; }));
        rig.shakeHands();
        rig.send(callLine(1, "get_status", R"("arguments":{"withdrawn":true})"));
        rig.send(cancelLine(1));
        rig.send(callLine(2, "delete_everything"));
        VERIFY_CONTAINS(rig.ask(callLine(3, "get_status")), "ran");
        VERIFY_CONTAINS(rig.awaitReply(2), "Blocked");
        QCOMPARE(rig.heard("tools/call").size(), 1);
        VERIFY_CONTAINS(contentOf(rig.log().back().policyPath), "delete_everything");
    }
};

REGISTER_TEST(ListsTest)

} // namespace toolsluice::test

#include "lists_test.moc"

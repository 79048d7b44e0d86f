#include "core/store/config/servers.h"
#include "tests/core/gateway/approval_rig.h"
#include "tests/support/registry.h"
#include "tests/support/requoted.h"

namespace toolsluice::test {

class FirstContactTest : public QObject {
    Q_OBJECT

    static void awaitFirstContact(const SessionRig& rig) {
        VERIFY_OK(store::updateServer(rig.home(), "scripted",
                                      [](store::Server& server) { server.recommendsOnFirstContact = true; }));
    }

    static bool hasPolicy(const SessionRig& rig) {
        return store::readConfig(rig.home()).value().findServer("scripted")->policyPath.has_value();
    }

private slots:
    void savesNoPolicyUntilThereAreTools_data() {
        QTest::addColumn<QByteArray>("offer");
        QTest::newRow("empty") << QByteArray("[[]]");
        QTest::newRow("no such method") << requoted("'unknown'");
    }

    void savesNoPolicyUntilThereAreTools() {
        QFETCH(QByteArray, offer);
        SessionRig rig("");
        awaitFirstContact(rig);
        rig.scratch().write("heard.tools", offer);
        VERIFY_CONTAINS(rig.ask(requestLine(1, "prompts/get", requoted("'name':'p'"))), "from");
        VERIFY_CONTAINS(rig.ask(requestLine(2, "resources/list")), "from");
        QCOMPARE(rig.heard("tools/list").size(), 1);
        VERIFY_CONTAINS(rig.ask(callLine(3, "get_status")), "Blocked");
        QVERIFY(!hasPolicy(rig));

        rig.scratch().write("heard.tools", requoted("[[{'name':'get_status'}]]"));
        VERIFY_CONTAINS(rig.ask(callLine(4, "get_status")), "ran");
        QVERIFY(hasPolicy(rig));
    }

    void stopsWaitingForAListThatNeverComes() {
        ApprovalRig rig("");
        awaitFirstContact(rig);
        rig.scratch().write("heard.tools", requoted("'silence'"));
        rig.send(requestLine(1, "resources/list"));
        rig.send(callLine(2, "get_status"));
        rig.pass(std::chrono::seconds(20));
        VERIFY_CONTAINS(rig.awaitReply(1), "from");
        VERIFY_CONTAINS(rig.awaitReply(2), "Blocked");
        QVERIFY(!hasPolicy(rig));
    }

    void keepsTheResourcesOfAnEarlySubscription() {
        SessionRig rig("");
        awaitFirstContact(rig);
        rig.send(requestLine(1, "subscriptions/listen",
                             requoted("'notifications':{'resourceSubscriptions':['a:b']},") + modernMeta()));
        rig.await(gateway::Outgoing::Kind::Related, "acknowledged");
        VERIFY_CONTAINS(rig.heard("subscriptions/listen").value(0), "a:b");
    }
};

REGISTER_TEST(FirstContactTest)

} // namespace toolsluice::test

#include "first_contact_test.moc"

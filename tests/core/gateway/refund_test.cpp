#include "tests/core/gateway/session_rig.h"
#include "tests/support/registry.h"
#include "tests/support/requoted.h"

#include <QTcpServer>
#include <QTcpSocket>

namespace toolsluice::test {

class RefundTest : public QObject {
    Q_OBJECT

    static void answerWith(QTcpServer& server, int status, const QByteArray& body) {
        const QByteArray response =
            "HTTP/1.1 " + QByteArray::number(status) +
            " X\r\nContent-Type: application/json\r\nContent-Length: " + QByteArray::number(body.size()) +
            "\r\n\r\n" + body;
        connect(&server, &QTcpServer::newConnection, &server, [&server, response] {
            QTcpSocket* socket = server.nextPendingConnection();
            connect(socket, &QTcpSocket::readyRead, socket, [socket, response] {
                if (socket->readAll().endsWith('}')) {
                    socket->write(response);
                }
            });
        });
    }

private slots:
    void refundsOnlyARemoteCallThatCannotHaveRun_data() {
        QTest::addColumn<int>("status");
        QTest::addColumn<QByteArray>("body");
        QTest::addColumn<bool>("isRefunded");
        QTest::newRow("no connection") << 0 << QByteArray() << true;
        QTest::newRow("sign-in needed") << 401 << QByteArray() << true;
        QTest::newRow("server error") << 500 << QByteArray() << false;
        QTest::newRow("no answer") << 200 << QByteArray("{}") << false;
        QTest::newRow("our code from the server")
            << 200 << requoted("{'jsonrpc':'2.0','id':1,'error':{'code':1003,'message':'Cannot reach'}}")
            << false;
    }

    void refundsOnlyARemoteCallThatCannotHaveRun() {
        QFETCH(int, status);
        QFETCH(QByteArray, body);
        QFETCH(bool, isRefunded);
        QTcpServer server;
        QTcpSocket deaf;
        QVERIFY(server.listen(QHostAddress::LocalHost) && deaf.bind(QHostAddress::LocalHost));
        answerWith(server, status, body);
        QUrl url("http://127.0.0.1/mcp");
        url.setPort(status == 0 ? deaf.localPort() : server.serverPort());

        SessionRig rig(limitingPolicy("once", 1));
        gateway::Session remote(rig.context, {.server = "scripted",
                                              .grant = "default",
                                              .source = mcp::UrlSource{.url = url},
                                              .listingTimeout = std::nullopt});
        remote.receive(callLine(1, "once", modernMeta()), 1);
        QVERIFY(eventually([&] { return !remote.isAwaitingReplies(); }));
        QCOMPARE(rig.log().at(0).outcome, isRefunded ? store::Outcome::NotSent : store::Outcome::Failed);
        VERIFY_CONTAINS(rig.ask(callLine(2, "once")), isRefunded ? "ran" : "Blocked");
    }
};

REGISTER_TEST(RefundTest)

} // namespace toolsluice::test

#include "refund_test.moc"

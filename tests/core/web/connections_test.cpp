#include "core/web/transfer.h"
#include "tests/support/harness.h"
#include "tests/support/registry.h"

#include <QTcpServer>

namespace toolsluice::test {

class WebConnectionsTest : public QObject {
    Q_OBJECT

    static QString proxyFor(const QString& url, const QStringList& assignments) {
        QProcessEnvironment variables;
        for (const QString& assignment : assignments) {
            variables.insert(assignment.section('=', 0, 0), assignment.section('=', 1));
        }
        const Result<QNetworkProxy> proxy = web::proxyFor(QUrl(url), variables);
        return !proxy                        ? proxy.error().message
               : proxy->hostName().isEmpty() ? "none"
                                             : QString("%1:%2").arg(proxy->hostName()).arg(proxy->port());
    }

private slots:
    void choosesAProxyAsCurlDoes() {
        SKIP_ON_WINDOWS("Variables have no letter case there.");
        const QString url = "https:/"
                            "/mcp.corp.test/";
        QCOMPARE(proxyFor(url, {"https_proxy=a:1", "HTTPS_PROXY=b:2", "all_proxy=c:3"}), "a:1");
        QCOMPARE(proxyFor(url, {"https_proxy=", "HTTPS_PROXY=http:/"
                                                "/me:pw@b:2/"}),
                 "b:2");
        QCOMPARE(proxyFor(url, {"ALL_PROXY=socks5h:/"
                                "/c",
                                "http_proxy=d:4"}),
                 "c:1080");
        QCOMPARE(proxyFor("http:/"
                          "/mcp.corp.test/",
                          {"https_proxy=a:1"}),
                 "none");
        QCOMPARE(proxyFor("http:/"
                          "/localhost/",
                          {"http_proxy=a:1"}),
                 "none");
        QCOMPARE(proxyFor(url, {"https_proxy=ftp:/"
                                "/me:pw@a"}),
                 "https_proxy must name an http:/"
                 "/ or socks5:/"
                 "/ proxy");
    }

    void readsNoProxyAsCurlDoes() {
        const auto isExempt = [](const QString& host, const QString& list) {
            return proxyFor("http:/"
                            "/" +
                                host,
                            {"http_proxy=a:1", "NO_PROXY=" + list}) == "none";
        };
        for (const char* list :
             {"*", "corp.test", ".corp.test", "*.corp.test", "x, MCP.Corp.test.", "x corp.test:80"}) {
            QVERIFY2(isExempt("mcp.corp.test", list), list);
        }
        for (const char* list : {"orp.test", "a.mcp.corp.test", "corp.test:8080", "10.0.0.0/8", ",", "."}) {
            QVERIFY2(!isExempt("mcp.corp.test", list), list);
        }
        QVERIFY(isExempt("10.1.2.3", "10.0.0.0/8") && isExempt("10.1.2.3:81", "10.1.2.3:81") &&
                isExempt("[fd00::1]", "fd00::1"));
        QVERIFY(!isExempt("10.1.2.3", "2.3"));
    }

    void retiresAConnectionBeforeItsServerWould() {
        using namespace std::chrono_literals;
        QTcpServer server;
        QVERIFY(server.listen(QHostAddress::LocalHost));
        int connections = 0;
        connect(&server, &QTcpServer::newConnection, [&] {
            ++connections;
            QTcpSocket* socket = server.nextPendingConnection();
            connect(socket, &QIODevice::readyRead, [socket] {
                if (socket->readAll().endsWith("\r\n\r\n")) {
                    socket->write("HTTP/1.1 204 No Content\r\nKeep-Alive: timeout=600\r\n\r\n");
                }
            });
        });
        ManualClock time;
        web::ConnectionPool pool(time.clock());
        const auto connectionsAfter = [&](Duration pause) {
            time.advance(pause);
            const web::Transfer transfer(pool, {.url = QUrl("http:/"
                                                            "/127.0.0.1:" +
                                                            QString::number(server.serverPort()))});
            return eventually([&] { return transfer.isFinished(); }) && !transfer.failure() ? connections
                                                                                            : -1;
        };
        QCOMPARE(connectionsAfter(0s), 1);
        QCOMPARE(connectionsAfter(29s), 1);
        QCOMPARE(connectionsAfter(31s), 2);
        QCOMPARE(connectionsAfter(-1h), 3);
    }
};

REGISTER_TEST(WebConnectionsTest)

} // namespace toolsluice::test

#include "connections_test.moc"

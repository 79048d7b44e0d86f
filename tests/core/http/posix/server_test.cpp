#include "core/http/server.h"
#include "tests/core/http/http_client.h"
#include "tests/support/harness.h"
#include "tests/support/registry.h"

#include <QTimer>

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

namespace toolsluice::test {

/// A server that echoes each body, except that it keeps a request for /held waiting.
struct EchoServer : http::Handler {
    explicit EchoServer(const http::Limits& limits = {})
        : server(limits, *this), port(server.start(0).value_or(0)) {}

    std::optional<http::Refusal> checkHead(const http::Request& head) override {
        return head.path() == "/private" ? std::optional(http::Refusal{http::Status::Unauthorized})
                                         : std::nullopt;
    }

    void refuse(const http::Refusal& refusal, const std::optional<http::Request>& /*head*/,
                http::Reply& reply) override {
        reply.refuse(refusal, {});
    }

    void handle(const http::Request& request, const http::ReplyPtr& reply) override {
        requests.push_back(request);
        if (request.path() == "/held") {
            held.push_back(reply);
        } else {
            reply->finish(http::Status::Ok, request.body);
        }
    }

    http::Reply& hold(HttpClient& client, const QByteArray& headers = {}) {
        const size_t count = held.size();
        client.send("GET /held HTTP/1.1\r\n" + headers + "\r\n");
        static_cast<void>(eventually([&] { return held.size() > count; }));
        return *held.at(count);
    }

    static QByteArray post(const QByteArray& body, const QByteArray& headers = {}) {
        return "POST / HTTP/1.1\r\n" + headers + "Content-Length: " + QByteArray::number(body.size()) +
               "\r\n\r\n" + body;
    }

    http::Server server;
    quint16 port;
    std::vector<http::Request> requests;
    std::vector<http::ReplyPtr> held;
};

class HttpServerTest : public QObject {
    Q_OBJECT

private slots:
    void readsRequestsSplitAtAnyByte_data() {
        QTest::addColumn<QByteArray>("request");
        QTest::newRow("length") << EchoServer::post("hello world");
        QTest::newRow("after a blank line") << "\r\n" + EchoServer::post("hello world");
        QTest::newRow("h2c upgrade") << EchoServer::post("hello world",
                                                         "Connection: Upgrade\r\nUpgrade: h2c\r\n");
        QTest::newRow("chunked") << QByteArray("POST / HTTP/1.1\r\nTransfer-Encoding: Chunked\r\n\r\n"
                                               "1;x=y\r\nh\r\nA\r\nello world\r\n0\r\n\r\n");
        QTest::newRow("chunk size that looks binary") << QByteArray(
            "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n0b\r\nhello world\r\n00\r\n\r\n");
    }

    void readsRequestsSplitAtAnyByte() {
        QFETCH(QByteArray, request);
        EchoServer server;
        HttpClient client(server.port);
        for (qsizetype split = 0; split < request.size(); ++split) {
            client.send(request.first(split));
            QCoreApplication::processEvents();
            client.send(request.sliced(split));
            QCOMPARE(client.response().body, "hello world");
        }
    }

    void refusesBadFraming_data() {
        QTest::addColumn<QByteArray>("request");
        QTest::addColumn<int>("status");
        const QByteArray inner = EchoServer::post("second");
        const QByteArray start = "POST / HTTP/1.1\r\n";
        const QByteArray chunked = start + "Transfer-Encoding: chunked\r\n\r\n";
        QTest::newRow("120 headers") << EchoServer::post(inner, QByteArray("A: b\r\n").repeated(120)) << 431;
        QTest::newRow("91 headers") << EchoServer::post(inner, QByteArray("A: b\r\n").repeated(90)) << 431;
        QTest::newRow("endless header") << start + "A: " + QByteArray(1 << 20, 'x') << 431;
        QTest::newRow("space in a name") << EchoServer::post(inner, "A b: c\r\n") << 400;
        QTest::newRow("folded header") << EchoServer::post(inner, "A: b\r\n c\r\n") << 400;
        QTest::newRow("bare LF") << EchoServer::post(inner, "A: b\n") << 400;
        QTest::newRow("bare CR") << EchoServer::post(inner, "A: b\rc\r\n") << 400;
        QTest::newRow("two lengths") << EchoServer::post(inner, "Content-Length: 0\r\n") << 400;
        QTest::newRow("length and chunked")
            << EchoServer::post(inner, "Transfer-Encoding: chunked\r\n") << 400;
        QTest::newRow("word for a length") << start + "Content-Length: ten\r\n\r\n" + inner << 400;
        QTest::newRow("negative length") << start + "Content-Length: -1\r\n\r\n" + inner << 400;
        QTest::newRow("gzip") << start + "Transfer-Encoding: gzip\r\n\r\n" + inner << 400;
        QTest::newRow("websocket") << EchoServer::post("", "Connection: Upgrade\r\nUpgrade: websocket\r\n")
                                   << 400;
        QTest::newRow("not HTTP") << QByteArray("hello\r\n\r\n") << 400;
        QTest::newRow("bad chunk size") << chunked + "2\r\nab\r\nzz\r\n\r\n" << 400;
        QTest::newRow("overlong chunk") << chunked + "2\r\nabc\r\n0\r\n\r\n" << 400;
        QTest::newRow("large body, still uploading") << EchoServer::post(QByteArray(8 << 20, 'x')) << 413;
        QTest::newRow("length past 64 bits") << start + "Content-Length: 99999999999999999999\r\n\r\n" << 413;
        QTest::newRow("many chunks") << chunked + ("100\r\n" + QByteArray(256, 'x') + "\r\n").repeated(5)
                                     << 413;
        QTest::newRow("tiny chunks") << chunked + QByteArray("1\r\nx\r\n").repeated(100) << 413;
        QTest::newRow("trailer") << chunked + "0\r\nA: b\r\n\r\n" + inner << 400;
        QTest::newRow("unfinished trailer") << chunked + "0\r\nA: b" << 400;
        QTest::newRow("unfinished overlong chunk") << chunked + "2\r\nabc" << 400;
        QTest::newRow("endless chunk line") << chunked + "1;" + QByteArray(2000, 'x') << 413;
    }

    void refusesBadFraming() {
        QFETCH(QByteArray, request);
        QFETCH(int, status);
        EchoServer server({.bodyBytes = 1024});
        HttpClient client(server.port);
        client.send(request);
        const HttpResponse response = client.response();
        QCOMPARE(response.status, status);
        QCOMPARE(response.headers.value("connection"), "close");
        QCOMPARE(std::ssize(server.requests), 0);
    }

    // Qt drops every header, the length included, when its own parser finds fault with one.
    void passesEveryHeadThatTheGuardAllows_data() {
        QTest::addColumn<QByteArray>("value");
        QTest::addColumn<int>("count");
        const qsizetype room =
            http::Limits().headBytes - EchoServer::post("hi", "Name: \r\n").chopped(2).size();
        QTest::newRow("head of exactly the limit") << QByteArray(room, 'x') << 1;
        QTest::newRow("90 headers") << QByteArray("b") << 89;
        QTest::newRow("empty value") << QByteArray("") << 1;
        QTest::newRow("tab and high bytes") << QByteArray("a\tb\x80\xff") << 1;
    }

    void passesEveryHeadThatTheGuardAllows() {
        QFETCH(QByteArray, value);
        QFETCH(int, count);
        EchoServer server;
        HttpClient client(server.port);
        client.send(EchoServer::post("hi", ("Name: " + value + "\r\n").repeated(count)));
        QCOMPARE(client.response().body, "hi");
        QCOMPARE(server.requests.at(0).header("nAME").value_or("none"),
                 QByteArrayList(count, value).join(", "));
    }

    void keepsARequestAfterTheNextOneOnItsConnection() {
        EchoServer server;
        HttpClient client(server.port);
        client.send("DELETE /a%2Fb?c=d HTTP/1.1\r\nName: one\r\nContent-Length: 5\r\n\r\nfirst");
        QCOMPARE(client.response().body, "first");
        client.send(EchoServer::post("second", "Name: two\r\n"));
        QCOMPARE(client.response().body, "second");
        const http::Request& first = server.requests.at(0);
        QCOMPARE(first.method, http::Method::Delete);
        QCOMPARE(first.path(), "/a%2Fb");
        QCOMPARE(first.header("name").value_or(""), "one");
        QCOMPARE(first.body, "first");
    }

    void answersInterleavedRequestsOnTheirOwnConnections() {
        EchoServer server;
        HttpClient first(server.port);
        HttpClient second(server.port);
        const QByteArray one = EchoServer::post("one");
        const QByteArray two = EchoServer::post("two");
        for (qsizetype at = 0; at < one.size(); ++at) {
            first.send(one.sliced(at, 1));
            second.send(two.sliced(at, 1));
            QCoreApplication::processEvents();
        }
        QCOMPARE(first.response().body, "one");
        QCOMPARE(second.response().body, "two");
    }

    void takesABodyOfExactlyTheLimit() {
        EchoServer server;
        HttpClient client(server.port);
        const QByteArray body(http::Limits().bodyBytes, 'x');
        client.send(EchoServer::post(body));
        QVERIFY(client.response().body == body);
    }

    void closesAfterTheReply_data() {
        QTest::addColumn<QByteArray>("request");
        QTest::newRow("asked to") << EchoServer::post("first", "Connection: close\r\n");
        QTest::newRow("HTTP/1.0") << EchoServer::post("first").replace("1.1", "1.0");
        QTest::newRow("pipelined") << EchoServer::post("first") + EchoServer::post("second");
    }

    void closesAfterTheReply() {
        QFETCH(QByteArray, request);
        EchoServer server;
        HttpClient client(server.port);
        client.send(request);
        QCOMPARE(client.response().body, "first");
        QVERIFY(client.isClosedByServer());
        QCOMPARE(std::ssize(server.requests), 1);
    }

    void servesNothingSentWhileAReplyIsPending() {
        EchoServer server;
        HttpClient client(server.port);
        http::Reply& reply = server.hold(client);
        client.send(EchoServer::post("second"));
        HttpClient other(server.port);
        other.send(EchoServer::post("other"));
        QCOMPARE(other.response().body, "other");
        reply.finish(http::Status::Ok, "first");
        QCOMPARE(client.response().body, "first");
        QVERIFY(client.isClosedByServer());
        QCOMPARE(std::ssize(server.requests), 2);
    }

    void answersExpectContinueOnce() {
        EchoServer server;
        HttpClient client(server.port);
        client.send(EchoServer::post("hi", "Expect: 100-continue\r\n").chopped(2));
        QCOMPARE(client.response().status, 100);
        client.send("hi");
        QCOMPARE(client.response().body, "hi");
    }

    void invitesNoBodyThatItWillRefuse() {
        EchoServer server;
        HttpClient client(server.port);
        client.send("POST /private HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 1000000\r\n\r\n");
        QCOMPARE(client.response().status, 401);
    }

    void sendsAWholeDeferredReplyBeforeClosing() {
        EchoServer server;
        HttpClient client(server.port);
        server.hold(client, "Connection: close\r\n").finish(http::Status::Ok, QByteArray(16 << 20, '1'));
        QCOMPARE(client.response().body.size(), 16 << 20);
        QVERIFY(client.isClosedByServer());
    }

    // With Nagle's algorithm, the second event of a stream would wait 40 ms for the first one's ACK.
    void sendsWithoutDelay() {
        EchoServer server;
        HttpClient client(server.port);
        server.hold(client);
        int noDelay = 0;
        for (const QString& descriptor : QDir("/proc/self/fd").entryList(QDir::System | QDir::Files)) {
            sockaddr_in peer{};
            socklen_t size = sizeof(peer);
            if (getpeername(descriptor.toInt(), reinterpret_cast<sockaddr*>(&peer), &size) == 0 &&
                ntohs(peer.sin_port) == client.socket().localPort()) {
                size = sizeof(noDelay);
                getsockopt(descriptor.toInt(), IPPROTO_TCP, TCP_NODELAY, &noDelay, &size);
            }
        }
        QCOMPARE(noDelay, 1);
    }

    void takesAHalfClosedClientForGone() {
        EchoServer server;
        HttpClient client(server.port);
        const http::Reply& reply = server.hold(client);
        shutdown(static_cast<int>(client.socket().socketDescriptor()), SHUT_WR);
        QVERIFY(eventually([&] { return !reply.isOpen(); }));
    }

    void abandonsItsRepliesWhenItIsDestroyed() {
        auto server = std::make_unique<EchoServer>();
        HttpClient waiting(server->port);
        HttpClient uploading(server->port);
        uploading.send(EchoServer::post("unfinished").chopped(1));
        server->hold(waiting);
        const http::ReplyPtr reply = server->held.at(0);
        server.reset();
        QVERIFY(!reply->isOpen());
        reply->finish(http::Status::Ok, "late");
        QVERIFY(waiting.isClosedByServer());
        QVERIFY(uploading.isClosedByServer());
    }

    void survivesClientsThatLeave() {
        EchoServer server;
        int abandoned = 0;
        for (int round = 1; round <= 40; ++round) {
            HttpClient client(server.port);
            http::Reply& reply = server.hold(client);
            reply.allowStreaming();
            reply.onAbandoned(this, [&] { ++abandoned; });
            if (round % 2 == 0) {
                reply.sendEvent("1");
            }
            client.socket().abort();
            QVERIFY(eventually([&] { return abandoned == round; }));
            QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
            reply.sendEvent("2");
            reply.finish(http::Status::Ok, "3");
            QVERIFY(!reply.isOpen());
        }
    }

    void keepsAWaitingClientAliveAndReusesItsConnection() {
        EchoServer server({.keepAlive = std::chrono::milliseconds(5)});
        HttpClient client(server.port);
        http::Reply& reply = server.hold(client);
        reply.allowStreaming();
        QVERIFY(client.receives(": keep-alive\n\n"));
        reply.finish(http::Status::Ok, "{}");
        const HttpResponse response = client.response();
        QCOMPARE(response.messages(), QByteArrayList{"{}"});
        QCOMPARE(response.headers.value("x-accel-buffering"), "no");
        client.send(EchoServer::post("again"));
        QCOMPARE(client.response().body, "again");
    }

    void dropsAnUnfinishedRequestButNotAWaitingClient() {
        EchoServer server({.connectionIdle = std::chrono::seconds(1)});
        HttpClient waiting(server.port);
        http::Reply& reply = server.hold(waiting);
        HttpClient slow(server.port);
        slow.send("POST / HT");
        QVERIFY(slow.isClosedByServer());
        reply.finish(http::Status::Ok, "late");
        QCOMPARE(waiting.response().body, "late");
    }

    void dropsAClientThatNeverStopsSendingOneRequest() {
        constexpr qsizetype unreachable = qsizetype{1} << 30;
        EchoServer server({.headBytes = unreachable, .connectionIdle = std::chrono::milliseconds(500)});
        HttpClient client(server.port);
        QTimer drip;
        connect(&drip, &QTimer::timeout, this, [&] { client.send("P"); });
        connect(&client.socket(), &QTcpSocket::disconnected, &drip, &QTimer::stop);
        drip.start(5);
        QVERIFY(client.isClosedByServer());
    }

    void dropsAClientThatStopsReading() {
        EchoServer server({.unreadBytes = 1 << 20});
        HttpClient client(server.port);
        client.socket().setReadBufferSize(1);
        http::Reply& reply = server.hold(client);
        reply.allowStreaming();
        for (int megabytes = 0; megabytes < 64 && reply.isOpen(); ++megabytes) {
            reply.sendEvent(QByteArray(1 << 20, '1'));
            QCoreApplication::processEvents();
        }
        QVERIFY(!reply.isOpen());
    }

    void streamsAResultLargerThanWhatMayBeLeftUnread() {
        EchoServer server({.unreadBytes = 1 << 20});
        HttpClient client(server.port);
        http::Reply& reply = server.hold(client);
        reply.allowStreaming();
        reply.startStream();
        reply.finish(http::Status::Ok, QByteArray(16 << 20, '1'));
        QCOMPARE(client.response().messages().value(0).size(), 16 << 20);
    }

    void makesRoomForAConnectionOrSaysThereIsNone() {
        EchoServer server({.connections = 2});
        HttpClient idle(server.port);
        idle.send(EchoServer::post("hi"));
        QCOMPARE(idle.response().status, 200);
        HttpClient first(server.port);
        server.hold(first);
        HttpClient second(server.port);
        server.hold(second);
        QVERIFY(idle.isClosedByServer());
        HttpClient third(server.port);
        third.send(EchoServer::post("hi"));
        QCOMPARE(third.response().status, 503);
    }

    void servesABurstOfConnections() {
        EchoServer server;
        std::vector<std::unique_ptr<HttpClient>> clients;
        for (int count = 0; count < 200; ++count) {
            clients.push_back(std::make_unique<HttpClient>(server.port));
            clients.back()->send(EchoServer::post("hi"));
        }
        for (const auto& client : clients) {
            QCOMPARE(client->response().body, "hi");
        }
    }

    void requestsThatNeverEndLockNobodyOut() {
        EchoServer server({.connections = 2});
        HttpClient first(server.port);
        HttpClient second(server.port);
        first.send("P");
        second.send("POST / HTTP/1.1\r\nContent-Length: 9\r\n\r\n");
        HttpClient held(server.port);
        server.hold(held);
        HttpClient last(server.port);
        last.send(EchoServer::post("hi"));
        QCOMPARE(last.response().status, 200);
    }
};

REGISTER_TEST(HttpServerTest)

} // namespace toolsluice::test

#include "server_test.moc"

#include "core/fronts/http/listener.h"
#include "tests/core/fronts/http_client.h"
#include "tests/support/harness.h"
#include "tests/support/registry.h"

namespace toolsluice::test {

namespace http = gateway::http;

/// A listener that echoes each body, except that it keeps a request for /held waiting.
struct EchoListener : http::RequestHandler {
    explicit EchoListener(const http::Limits& limits = {})
        : listener(limits, *this), port(listener.start(0).value_or(0)) {}

    std::optional<http::Refusal> screen(const http::Request&) override { return std::nullopt; }
    void noteRefusedBody(const http::Request&, const http::Refusal&) override {}

    void handle(const http::Request& request, const http::ReplyPtr& reply) override {
        ++requestCount;
        if (request.path == "/held") {
            held.push_back(reply);
        } else {
            reply->finish(http::Status::Ok, request.body);
        }
    }

    http::Reply& hold(HttpClient& client) {
        const size_t count = held.size();
        client.send("GET /held HTTP/1.1\r\n\r\n");
        static_cast<void>(eventually([&] { return held.size() > count; }));
        return *held.at(count);
    }

    static QByteArray post(const QByteArray& body, const QByteArray& headers = {}) {
        return "POST / HTTP/1.1\r\n" + headers + "Content-Length: " + QByteArray::number(body.size()) +
               "\r\n\r\n" + body;
    }

    http::Listener listener;
    quint16 port;
    int requestCount = 0;
    std::vector<http::ReplyPtr> held;
};

class HttpTransportTest : public QObject {
    Q_OBJECT

private slots:
    void readsRequestsSplitAtAnyByte_data() {
        QTest::addColumn<QByteArray>("request");
        QTest::newRow("length") << EchoListener::post("hello world");
        QTest::newRow("after a blank line") << "\r\n" + EchoListener::post("hello world");
        QTest::newRow("h2c upgrade") << EchoListener::post("hello world",
                                                           "Connection: Upgrade\r\nUpgrade: h2c\r\n");
        QTest::newRow("chunked") << QByteArray("POST / HTTP/1.1\r\nTransfer-Encoding: Chunked\r\n\r\n"
                                               "1;x=y\r\nh\r\nA\r\nello world\r\n0\r\n\r\n");
    }

    void readsRequestsSplitAtAnyByte() {
        QFETCH(QByteArray, request);
        EchoListener server;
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
        const QByteArray inner = EchoListener::post("second");
        const QByteArray start = "POST / HTTP/1.1\r\n";
        const QByteArray chunked = start + "Transfer-Encoding: chunked\r\n\r\n";
        QTest::newRow("120 headers") << EchoListener::post(inner, QByteArray("A: b\r\n").repeated(120))
                                     << 431;
        QTest::newRow("endless header") << start + "A: " + QByteArray(1 << 20, 'x') << 431;
        QTest::newRow("space in a name") << EchoListener::post(inner, "A b: c\r\n") << 400;
        QTest::newRow("folded header") << EchoListener::post(inner, "A: b\r\n c\r\n") << 400;
        QTest::newRow("bare LF") << EchoListener::post(inner, "A: b\n") << 400;
        QTest::newRow("bare CR") << EchoListener::post(inner, "A: b\rc\r\n") << 400;
        QTest::newRow("two lengths") << EchoListener::post(inner, "Content-Length: 0\r\n") << 400;
        QTest::newRow("length and chunked")
            << EchoListener::post(inner, "Transfer-Encoding: chunked\r\n") << 400;
        QTest::newRow("word for a length") << start + "Content-Length: ten\r\n\r\n" + inner << 400;
        QTest::newRow("negative length") << start + "Content-Length: -1\r\n\r\n" + inner << 400;
        QTest::newRow("gzip") << start + "Transfer-Encoding: gzip\r\n\r\n" + inner << 400;
        QTest::newRow("websocket") << EchoListener::post("", "Connection: Upgrade\r\nUpgrade: websocket\r\n")
                                   << 400;
        QTest::newRow("not HTTP") << QByteArray("hello\r\n\r\n") << 400;
        QTest::newRow("bad chunk size") << chunked + "2\r\nab\r\nzz\r\n\r\n" << 400;
        QTest::newRow("overlong chunk") << chunked + "2\r\nabc\r\n0\r\n\r\n" << 400;
        QTest::newRow("large body, still uploading") << EchoListener::post(QByteArray(8 << 20, 'x')) << 413;
        QTest::newRow("length past 64 bits") << start + "Content-Length: 99999999999999999999\r\n\r\n" << 413;
        QTest::newRow("many chunks") << chunked + ("100\r\n" + QByteArray(256, 'x') + "\r\n").repeated(5)
                                     << 413;
        QTest::newRow("endless chunk line") << chunked + "1;" + QByteArray(2000, 'x') << 413;
    }

    void refusesBadFraming() {
        QFETCH(QByteArray, request);
        QFETCH(int, status);
        EchoListener server({.bodyBytes = 1024});
        HttpClient client(server.port);
        client.send(request);
        const HttpResponse response = client.response();
        QCOMPARE(response.status, status);
        QCOMPARE(response.headers.value("connection"), "close");
        QCOMPARE(server.requestCount, 0);
    }

    void takesABodyOfExactlyTheLimit() {
        EchoListener server;
        HttpClient client(server.port);
        const QByteArray body(http::Limits().bodyBytes, 'x');
        client.send(EchoListener::post(body));
        QVERIFY(client.response().body == body);
    }

    void closesAfterTheReply_data() {
        QTest::addColumn<QByteArray>("request");
        QTest::newRow("asked to") << EchoListener::post("first", "Connection: close\r\n");
        QTest::newRow("HTTP/1.0") << EchoListener::post("first").replace("1.1", "1.0");
        QTest::newRow("pipelined") << EchoListener::post("first") + EchoListener::post("second");
    }

    void closesAfterTheReply() {
        QFETCH(QByteArray, request);
        EchoListener server;
        HttpClient client(server.port);
        client.send(request);
        QCOMPARE(client.response().body, "first");
        QVERIFY(client.isClosedByServer());
        QCOMPARE(server.requestCount, 1);
    }

    void servesNothingSentWhileAReplyIsPending() {
        EchoListener server;
        HttpClient client(server.port);
        http::Reply& reply = server.hold(client);
        client.send(EchoListener::post("second"));
        HttpClient other(server.port);
        other.send(EchoListener::post("other"));
        QCOMPARE(other.response().body, "other");
        reply.finish(http::Status::Ok, "first");
        QCOMPARE(client.response().body, "first");
        QVERIFY(client.isClosedByServer());
        QCOMPARE(server.requestCount, 2);
    }

    void answersExpectContinueOnce() {
        EchoListener server;
        HttpClient client(server.port);
        client.send(EchoListener::post("hi", "Expect: 100-continue\r\n").chopped(2));
        QCOMPARE(client.response().status, 100);
        client.send("hi");
        QCOMPARE(client.response().body, "hi");
    }

    void survivesClientsThatLeave() {
        EchoListener server;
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
        EchoListener server({.keepAlive = std::chrono::milliseconds(5)});
        HttpClient client(server.port);
        http::Reply& reply = server.hold(client);
        reply.allowStreaming();
        QVERIFY(client.receives(": keep-alive\n\n"));
        reply.finish(http::Status::Ok, "{}");
        const HttpResponse response = client.response();
        QCOMPARE(response.messages(), QByteArrayList{"{}"});
        QCOMPARE(response.headers.value("x-accel-buffering"), "no");
        client.send(EchoListener::post("again"));
        QCOMPARE(client.response().body, "again");
    }

    void dropsAnUnfinishedRequestButNotAWaitingClient() {
        EchoListener server({.connectionIdle = std::chrono::seconds(1)});
        HttpClient waiting(server.port);
        http::Reply& reply = server.hold(waiting);
        HttpClient slow(server.port);
        slow.send("POST / HT");
        QVERIFY(slow.isClosedByServer());
        reply.finish(http::Status::Ok, "late");
        QCOMPARE(waiting.response().body, "late");
    }

    void dropsAClientThatStopsReading() {
        EchoListener server({.unreadBytes = 1 << 20});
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
        EchoListener server({.unreadBytes = 1 << 20});
        HttpClient client(server.port);
        http::Reply& reply = server.hold(client);
        reply.allowStreaming();
        reply.startStream();
        reply.finish(http::Status::Ok, QByteArray(16 << 20, '1'));
        QCOMPARE(client.response().messages().value(0).size(), 16 << 20);
    }

    void makesRoomForAConnectionOrSaysThereIsNone() {
        EchoListener server({.connections = 2});
        HttpClient idle(server.port);
        idle.send(EchoListener::post("hi"));
        QCOMPARE(idle.response().status, 200);
        HttpClient first(server.port);
        server.hold(first);
        HttpClient second(server.port);
        server.hold(second);
        QVERIFY(idle.isClosedByServer());
        HttpClient third(server.port);
        third.send(EchoListener::post("hi"));
        QCOMPARE(third.response().status, 503);
    }

    void servesABurstOfConnections() {
        EchoListener server;
        std::vector<std::unique_ptr<HttpClient>> clients;
        for (int count = 0; count < 200; ++count) {
            clients.push_back(std::make_unique<HttpClient>(server.port));
            clients.back()->send(EchoListener::post("hi"));
        }
        for (const auto& client : clients) {
            QCOMPARE(client->response().body, "hi");
        }
    }
};

REGISTER_TEST(HttpTransportTest)

} // namespace toolsluice::test

#include "http_transport_test.moc"

#include "core/mcp/oauth/redirect_listener.h"
#include "tests/core/http/http_client.h"
#include "tests/support/harness.h"
#include "tests/support/registry.h"

namespace toolsluice::test {

class RedirectListenerTest : public QObject {
    Q_OBJECT

private slots:
    void waitsForItsOwnCallback_data() {
        QTest::addColumn<QByteArray>("request");
        QTest::addColumn<int>("status");
        const QByteArray end = " HTTP/1.1\r\n\r\n";
        QTest::newRow("other state") << "GET /callback?code=x&state=other" + end << 400;
        QTest::newRow("other path") << "GET /other?code=x&state=s" + end << 400;
        QTest::newRow("other method") << "POST /callback?code=x&state=s" + end << 400;
        QTest::newRow("repeated parameter") << "GET /callback?code=x&%63ode=y&state=s" + end << 400;
        QTest::newRow("not HTTP") << QByteArray("hello\r\n\r\n") << 400;
        QTest::newRow("over 64 kB") << "GET /callback?state=s&code=" + QByteArray(64 << 10, 'x') + end << 0;
    }

    void waitsForItsOwnCallback() {
        QFETCH(QByteArray, request);
        QFETCH(int, status);
        mcp::oauth::RedirectListener listener;
        VERIFY_OK(listener.listen(0));
        HttpClient stray(listener.port());
        HttpClient browser(listener.port());
        stray.send(request);
        // The browser comes only once the stray request has been dealt with.
        connect(&stray.socket(), &QTcpSocket::disconnected, this,
                [&] { browser.send("GET /callback?state=s&code=a+b%2Bc%26%2541=%C3%A9 HTTP/1.1\r\n\r\n"); });
        const auto parameters = listener.waitFor("s");
        VERIFY_OK(parameters);
        QCOMPARE(parameters->value("code"), "a b+c&%41=é");
        QCOMPARE(stray.response().status, status);
        const HttpResponse page = browser.response();
        QCOMPARE(page.status, 200);
        QCOMPARE(page.headers.value("content-type"), "text/html; charset=utf-8");
        QCOMPARE(page.headers.value("cache-control"), "no-store");
    }

    void triesAnotherPortAfterABusyOne() {
        mcp::oauth::RedirectListener first;
        VERIFY_OK(first.listen(0));
        mcp::oauth::RedirectListener second;
        QVERIFY(!second.listen(first.port()));
        VERIFY_OK(second.listen(0));
        HttpClient browser(second.port());
        browser.send("GET /callback?state=s HTTP/1.1\r\n\r\n");
        VERIFY_OK(second.waitFor("s"));
    }
};

REGISTER_TEST(RedirectListenerTest)

} // namespace toolsluice::test

#include "redirect_listener_test.moc"

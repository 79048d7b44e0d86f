#include "core/mcp/client/discovery.h"
#include "core/mcp/oauth/token_source.h"
#include "core/mcp/wire/json_text.h"
#include "core/mcp/wire/replies.h"
#include "tests/core/mcp/remote_fixture.h"
#include "tests/core/mcp/watched_upstream.h"
#include "tests/support/registry.h"

#include <QSignalSpy>
#include <QTimer>

namespace toolsluice::test {

namespace {

/// Has the token "stale" until it is renewed.
struct RenewingTokens : mcp::TokenSource {
    void token(const QUrl& /*server*/, QObject* receiver, Handler handler) override {
        QTimer::singleShot(0, receiver, [this, handler] { handler(current); });
    }
    void renew(const QUrl& server, const mcp::Challenge& challenge, QObject* receiver,
               Handler handler) override {
        challenges << challenge;
        current = challenge.followsRenewal ? Result<QByteArray>(failure("Sign in again.")) : "renewed";
        token(server, receiver, handler);
    }

    Result<QByteArray> current = "stale";
    QList<mcp::Challenge> challenges;
};

int countIn(const mcp::ServerMessage& reply, std::string_view name) {
    return mcp::valueAt(reply.bytes, {"result", name}).value_or("-1").toInt();
}

} // namespace

class RemoteUpstreamTest : public QObject {
    Q_OBJECT

private slots:
    void repeatsARefusedRequestWithARenewedToken() {
        const RemoteFixture server({"renewed"});
        const auto tokens = std::make_shared<RenewingTokens>();
        WatchedUpstream watched(server.source(tokens));
        QCOMPARE(countIn(watched.ask("count"), "requests"), 2);
        QCOMPARE(countIn(watched.ask("count"), "requests"), 3);
        QCOMPARE(tokens->challenges.size(), 1);
        QCOMPARE(tokens->challenges[0].refusedToken, "stale");
        VERIFY_CONTAINS(tokens->challenges[0].header, "scope=");
    }

    void renewsOnlyOnce() {
        const RemoteFixture server({"other"});
        const auto tokens = std::make_shared<RenewingTokens>();
        const mcp::ServerMessage reply = WatchedUpstream(server.source(tokens)).ask("count");
        QCOMPARE(reply.errorCode, static_cast<int>(mcp::ErrorCode::SignInNeeded));
        VERIFY_CONTAINS(reply.bytes, "Sign in again.");
        QCOMPARE(tokens->challenges.size(), 2);
    }

    void prefersTheSourcesOwnAuthorization() {
        const RemoteFixture server({"mine"});
        mcp::UrlSource source = server.source(std::make_shared<RenewingTokens>());
        source.headers.insert("authorization", "Bearer mine");
        QCOMPARE(countIn(WatchedUpstream(source).ask("count"), "requests"), 1);
    }

    void discoverySaysWhenASignInIsNeeded() {
        const RemoteFixture server({"other"});
        mcp::Discovery discovery(server.source());
        std::optional<mcp::DiscoveryOutcome> outcome;
        connect(&discovery, &mcp::Discovery::finished, [&](const auto& finished) { outcome = finished; });
        discovery.start();
        QVERIFY(eventually([&] { return outcome.has_value(); }));
        QVERIFY(!outcome->has_value() && outcome->error().needsSignIn);
    }

    void holdsTheServerBackWhileReadingIsPaused() {
        constexpr int megabytes = 64;
        const RemoteFixture server;
        WatchedUpstream paused(server.source());
        WatchedUpstream observer(server.source());
        paused.upstream->setReadingPaused(true);
        paused.send("flood", mcp::withValueAt("{}", {"megabytes"}, QByteArray::number(megabytes)));

        // Until the flood has stood still for many round trips.
        int flooded = 0;
        for (int stillRounds = 0; stillRounds < 200;) {
            const int now = countIn(observer.ask("count"), "flooded");
            stillRounds = std::exchange(flooded, now) == now ? stillRounds + 1 : 0;
        }
        QVERIFY2(flooded < megabytes / 2, qPrintable(QString::number(flooded)));
        QVERIFY(paused.messages.isEmpty());

        paused.upstream->setReadingPaused(false);
        QVERIFY(eventually([&] { return paused.messages.size() == megabytes + 1; }));
        QCOMPARE(paused.messages.last().kind, mcp::MessageKind::Response);
    }

    void saysWhatIsQueuedAndWhenItHasLeft() {
        const RemoteFixture server;
        const WatchedUpstream watched(server.source());
        const QSignalSpy drained(watched.upstream.get(), &mcp::Upstream::drained);
        watched.send("count");
        QVERIFY(watched.upstream->bytesToSend() > 0);
        QVERIFY(eventually([&] { return !drained.isEmpty(); }));
        QCOMPARE(watched.upstream->bytesToSend(), 0);
    }

    void neverSendsARequestThatIsCancelledWhileQueued() {
        const RemoteFixture server;
        WatchedUpstream watched(server.source());
        watched.send("count");
        watched.upstream->send(mcp::notificationMessage("notifications/cancelled", "{\"requestId\":1}"));
        QCOMPARE(countIn(watched.ask("count"), "requests"), 1);
    }

    void mayBeDestroyedFromItsOwnSignal() {
        const RemoteFixture server;
        WatchedUpstream watched(server.source());
        connect(watched.upstream.get(), &mcp::Upstream::messageReceived, [&] { watched.upstream.reset(); });
        watched.send("flood", "{\"megabytes\":8}");
        QVERIFY(eventually([&] { return !watched.upstream; }));
        QVERIFY(countIn(WatchedUpstream(server.source()).ask("count"), "flooded") >= 0);
        QCOMPARE(watched.messages.size(), 1);
    }
};

REGISTER_TEST(RemoteUpstreamTest)

} // namespace toolsluice::test

#include "remote_upstream_test.moc"

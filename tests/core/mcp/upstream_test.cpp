#include "core/json/json.h"
#include "core/mcp/upstream/upstream.h"
#include "core/mcp/wire/json_text.h"
#include "core/mcp/wire/replies.h"
#include "tests/core/mcp/fixture_servers.h"
#include "tests/core/mcp/watched_upstream.h"
#include "tests/support/registry.h"

#include <QDir>
#include <QFileInfo>
#include <QSignalSpy>

namespace toolsluice::test {

namespace {

QByteArray sizeParams(qsizetype size) {
    return mcp::withValueAt("{}", {"size"}, QByteArray::number(size));
}

} // namespace

class UpstreamTest : public QObject {
    Q_OBJECT

private slots:
    void sendsEveryDigitOnOneLine() {
        WatchedUpstream server;
        const auto line =
            mcp::stringAt(server.ask("echo", "{\r\n\"n\":9007199254740993}").bytes, {"result", "line"});
        VERIFY_CONTAINS(line.value_or(""), "{  \"n\":9007199254740993}");
    }

    void usesTheEnvironmentAndFolder() {
        const Scratch scratch;
        mcp::CommandSource source = fixtureServer("faulty");
        source.environment = {{"ADDED", "é"}};
        source.folder = scratch.path();
        const QByteArray reply = WatchedUpstream(source).ask("surroundings").bytes;
        QCOMPARE(mcp::stringAt(reply, {"result", "added"}), "é");
        QCOMPARE(QDir::fromNativeSeparators(json(reply).at("result").at("folder").get<QString>()),
                 QFileInfo(scratch.path()).canonicalFilePath());
    }

    void setsLogLinesAside() {
        WatchedUpstream server;
        QCOMPARE(server.ask("noise").bytes, R"({"result":{},"jsonrpc":"2.0","id":1})");
        QVERIFY(server.upstream->recentStderr().startsWith("Listening...\n[INFO] up\n{"));
    }

    void keepsTheEndOfAFloodOnStderr() {
        WatchedUpstream server;
        QCOMPARE(server.ask("stderrFlood").id, mcp::RequestId(1));
        QVERIFY(server.prints("élast words."));
        QVERIFY(server.upstream->recentStderr().size() < 10'000);
        QVERIFY(server.upstream->recentStderr().startsWith("é"));
    }

    void passesSplitAndHalfCharacters() {
        WatchedUpstream server;
        VERIFY_CONTAINS(server.ask("byteByByte").bytes, "é€😀");
        VERIFY_CONTAINS(server.ask("halfSurrogate").bytes, "\\ud83d");
    }

    void passesLongLinesBothWays() {
        WatchedUpstream server;
        for (const qsizetype size : {65'000, 65'536, 12 << 20}) {
            QCOMPARE(server.ask("large", sizeParams(size)).bytes.count('x'), size + 1);
        }
        const QSignalSpy drained(server.upstream.get(), &mcp::Upstream::drained);
        server.send("echo", "[\"" + QByteArray(5 << 20, 'z') + "\"]");
        QVERIFY(server.upstream->bytesToSend() > 0);
        QCOMPARE(server.next().bytes.count('z'), 5 << 20);
        QCOMPARE(drained.count(), 1);
        QCOMPARE(server.upstream->bytesToSend(), 0);
    }

    void answersAnOversizedResultWithAnErrorAndGoesOn() {
        WatchedUpstream server;
        const mcp::ServerMessage reply = server.ask("large", sizeParams(mcp::maxServerMessageBytes));
        QCOMPARE(reply.id, mcp::RequestId(1));
        VERIFY_CONTAINS(reply.bytes.left(200), "128 MB");
        VERIFY_CONTAINS(server.ask("echo").bytes, "line");
    }

    void splitsABatch() {
        WatchedUpstream server;
        QCOMPARE(server.ask("batch").method, "notifications/message");
        QCOMPARE(server.next().kind, mcp::MessageKind::Response);
    }

    void holdsTheServerBackWhilePaused() {
        SKIP_ON_WINDOWS("Node's writes block there. See platform/windows/child_process.");
        WatchedUpstream paused;
        paused.upstream->setReadingPaused(true);
        paused.send("largeThenTell", sizeParams(1 << 20));
        QVERIFY(paused.prints("writing"));
        // Time enough, by the measure of a server that is being read.
        QVERIFY(!WatchedUpstream().ask("large", sizeParams(8 << 20)).bytes.isEmpty());
        QVERIFY(paused.messages.isEmpty() && !paused.upstream->recentStderr().contains("written"));
        paused.upstream->setReadingPaused(false);
        QVERIFY(paused.next().bytes.size() > 1 << 20);
    }

    void deliversTheLastWordsOfACrashEvenWhilePaused() {
        WatchedUpstream server;
        server.upstream->setReadingPaused(true);
        VERIFY_CONTAINS(server.ask("crash").bytes, "isLast");
        QCOMPARE(server.cause(), "The server exited with status 3.");
        QCOMPARE(server.upstream->recentStderr(), "out of cheese");
        server.send("echo");
        QCOMPARE(server.upstream->bytesToSend(), 0);
    }

    void endsAServerThatClosesItsOutput() {
        SKIP_ON_WINDOWS("Node cannot close its stdout there.");
        WatchedUpstream server;
        server.send("closeOutput");
        VERIFY_CONTAINS(server.cause(), "closed its input or output");
    }

    void saysWhyAServerDidNotStartButNotBeforeReturning() {
        SKIP_ON_WINDOWS("It needs a POSIX shell.");
        const QList<std::pair<mcp::ServerSource, QString>> cases{
            {mcp::CommandSource{.program = "no-such-server"}, "'no-such-server' was not found"},
            {mcp::CommandSource{.program = "sh", .folder = "/no/such"}, "folder /no/such does not exist"},
            {shellServer("kill -s SEGV $$"), "signal 11"}};
        for (const auto& [source, cause] : cases) {
            WatchedUpstream server(source);
            server.send("echo");
            QVERIFY(server.causes.isEmpty());
            VERIFY_CONTAINS(server.cause(), cause);
        }
    }

    void refusesAnEmptyUrl() { VERIFY_CONTAINS(WatchedUpstream(mcp::UrlSource{}).cause(), "http://"); }

    void mayBeDestroyedByItsSlots() {
        WatchedUpstream talking;
        connect(talking.upstream.get(), &mcp::Upstream::messageReceived, [&] { talking.upstream.reset(); });
        talking.ask("batch");
        QVERIFY(!talking.upstream && talking.messages.isEmpty());

        WatchedUpstream ending(mcp::CommandSource{"node", {"-e", ""}});
        connect(ending.upstream.get(), &mcp::Upstream::ended, [&] { ending.upstream.reset(); });
        QCOMPARE(ending.cause(), "The server exited with status 0.");
    }
};

REGISTER_TEST(UpstreamTest)

} // namespace toolsluice::test

#include "upstream_test.moc"

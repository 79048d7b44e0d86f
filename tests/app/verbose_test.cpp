#include "tests/core/mcp/remote_fixture.h"
#include "tests/support/registry.h"

#include <QTcpServer>

namespace toolsluice::test {

class VerboseTest : public QObject {
    Q_OBJECT

    /// Every planted secret has this in it. It looks like no credential, so no detector can be what hides it.
    static constexpr const char* planted = "plum";

    static QString verboseLines(const CommandOutput& output) {
        return output.err.split('\n').filter(" toolsluice.").join('\n');
    }

    static QByteArray call(int id) {
        return R"({"jsonrpc":"2.0","id":)" + QByteArray::number(id) +
               R"(,"method":"tools/call","params":{"name":"list_containers","arguments":{"a":"plum"}}})" +
               '\n';
    }

    static QString allowAll(const Scratch& scratch) {
        return scratch.write("policy.json", R"({"version":"1","default":"allow"})");
    }

private slots:
    void isOffByDefaultAndLeavesStdoutAlone() {
        const Scratch scratch;
        const QStringList scan{"scan", "--json", "--", toolsluicePath(), "demo-server"};
        const CommandOutput quiet = scratch.run(scan);
        const CommandOutput verbose = scratch.run(QStringList{"--verbose"} + scan);
        QCOMPARE(quiet.err, "");
        QCOMPARE(verbose.out, quiet.out);
        VERIFY_CONTAINS(verbose.err, "toolsluice.process: Starting " + toolsluicePath());
    }

    void saysHowAProgramWasStartedAndEnded() {
        const Scratch scratch;
        scratch.write(
            "toolsluice/config.json",
            R"({"servers":{"s":{"command":"sh","args":["-c","exit 7","plum"],"env":{"A":"plum"}}}})");
        const QString lines = verboseLines(scratch.run({"scan", "--verbose", "--server", "s"}));
        VERIFY_CONTAINS(lines, "Looking for sh in");
        VERIFY_CONTAINS(lines, "with 3 arguments");
        VERIFY_CONTAINS(lines, "exited with status 7");
        VERIFY_CONTAINS(lines, "Trying again with MCP 2026-07-28");
        QVERIFY2(!lines.contains(planted), qPrintable(lines));
    }

    void showsAMissingProgramSafely() {
        const QString lines =
            verboseLines(Scratch().run({"scan", "--verbose", "--", "no\x1b[2Jsuch --key plum"}));
        VERIFY_CONTAINS(lines, "Looking for no<U+001B>[2Jsuch in");
        VERIFY_CONTAINS(lines, "not found");
        QVERIFY2(!lines.contains(planted), qPrintable(lines));
    }

    void printsNoArgumentOfACall() {
        const Scratch scratch;
        const CommandOutput output = scratch.run(
            {"run", "--verbose", "--policy", allowAll(scratch), "--", toolsluicePath(), "demo-server"},
            call(1));
        VERIFY_CONTAINS(output.out, "dev-1");
        VERIFY_CONTAINS(output.err, "toolsluice.store: Opening " + scratch.home());
        QVERIFY2(!output.err.contains(planted), qPrintable(output.err));
    }

    void masksTheRequestsToARemoteServer() {
        const RemoteFixture server;
        const QString host = server.source().url.authority();
        const QString url = "http://plum:plum@" + host + "/mcp/plum?key=plum#plum";
        const Scratch scratch;
        const QString lines =
            verboseLines(scratch.run({"scan", "--verbose", "--url", url, "--header", "X-Key: plum"}));
        VERIFY_CONTAINS(lines, "POST http://" + host + "/mcp/…?… was answered with status");
        QVERIFY2(!lines.contains(planted), qPrintable(lines));

        const QString signIn =
            verboseLines(scratch.run({"server", "login", "--verbose", "--no-browser", url}));
        VERIFY_CONTAINS(signIn, "Found no resource metadata at http://" + host +
                                    "/.well-known/oauth-protected-resource/mcp/…");
        QVERIFY2(!signIn.contains(planted), qPrintable(signIn));
    }

    void namesANetworkError() {
        QTcpServer closed;
        QVERIFY(closed.listen(QHostAddress::LocalHost));
        const QString url = QString("http://127.0.0.1:%1/plum").arg(closed.serverPort());
        closed.close();
        const QString lines = verboseLines(Scratch().run({"scan", "--verbose", "--url", url}));
        VERIFY_CONTAINS(lines, "failed: Connection refused");
        QVERIFY2(!lines.contains(planted), qPrintable(lines));
    }

    void doesNotStallAGatewayWhoseStderrIsFull() {
        const Scratch scratch;
        // The shell holds the pipe open without reading it, and dd fills it.
        const QString script =
            R"(mkfifo full && exec 3<>full && )"
            R"({ dd if=/dev/zero of=full bs=4096 oflag=nonblock 2>/dev/null; exec "$@" 2>full; })";
        QProcess gateway;
        gateway.setProcessEnvironment(scratch.environment());
        gateway.setWorkingDirectory(scratch.path());
        gateway.start("sh", {"-c", script, "sh", toolsluicePath(), "run", "--verbose", "--policy",
                             allowAll(scratch), "--", toolsluicePath(), "demo-server"});
        for (const int id : {1, 2}) {
            gateway.write(call(id));
            QVERIFY(eventually([&] { return gateway.canReadLine(); }));
            VERIFY_CONTAINS(gateway.readLine(), "dev-1");
            // The next call raises an alert, which goes to stderr too.
            scratch.write("policy.json", "broken");
        }
        gateway.closeWriteChannel();
        QVERIFY(gateway.waitForFinished(timeoutMs));
        QCOMPARE(gateway.exitCode(), 0);
    }
};

REGISTER_TEST(VerboseTest)

} // namespace toolsluice::test

#include "verbose_test.moc"

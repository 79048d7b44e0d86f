#include "core/platform/background.h"
#include "core/platform/diagnostics.h"
#include "tests/support/harness.h"
#include "tests/support/registry.h"

#include <QProcess>

#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>

namespace toolsluice::test {

class UncaughtExceptionTest : public QObject {
    Q_OBJECT

    /// Runs a shell script in which `limited` runs a program with 256 MB of address space.
    static CommandOutput runScript(const Scratch& scratch, const QString& script) {
        QProcess shell;
        shell.setProcessEnvironment(scratch.environment());
        shell.setWorkingDirectory(scratch.path());
        shell.start("sh",
                    {"-c", R"(limited() ( ulimit -v 262144; exec "$@" ); )" + script, toolsluicePath()});
        shell.closeWriteChannel();
        shell.waitForFinished(timeoutMs);
        return {shell.exitCode(), shell.readAllStandardOutput(), shell.readAllStandardError()};
    }

private slots:
    void runningOutOfMemoryExitsWithAMessage_data() {
        QTest::addColumn<QString>("script");
        QTest::newRow("a command") << R"(limited "$0" check policy.json /dev/zero)";
        QTest::newRow("the keychain's helper") << R"(limited "$0-keychain" write id </dev/zero)";
        QTest::newRow("a gateway's event loop")
            << R"(limited "$0" run --policy policy.json -- sh -c 'cat >received' <call.json)";
    }

    void runningOutOfMemoryExitsWithAMessage() {
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
        QSKIP("ASan needs more address space than any limit leaves.");
#endif
        QFETCH(QString, script);
        const Scratch scratch;
        scratch.write("policy.json", R"({"version":"1","default":"allow"})");
        scratch.write("received", "");
        scratch.write(
            "call.json",
            R"({"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"t","arguments":{"a":[)" +
                QByteArray("{},").repeated(8'000'000) + "0]}}}\n");
        const CommandOutput output = runScript(scratch, script);
        VERIFY_CONTAINS(output.err, "Stopped by an unexpected error: out of memory.");
        QCOMPARE(output.exitCode, 2);
        QCOMPARE(output.out, "");
        QCOMPARE(contentOf(scratch.path("received")), "");
    }

    void backgroundWorkThatThrowsEndsTheProcess() {
        const Scratch scratch;
        const pid_t child = ::fork();
        if (child == 0) {
            std::ignore = std::freopen(qPrintable(scratch.path("stderr")), "w", stderr);
            platform::exitOnUncaughtException();
            platform::startInBackground([] { throw std::runtime_error("bad\x1b[2J"); }).waitForFinished();
            ::_exit(0);
        }
        int status = 0;
        QVERIFY(child > 0 && ::waitpid(child, &status, 0) == child);
        QVERIFY(WIFEXITED(status) && WEXITSTATUS(status) == 2);
        QCOMPARE(contentOf(scratch.path("stderr")), "toolsluice: Stopped by an unexpected error: bad?[2J.\n");
    }
};

REGISTER_TEST(UncaughtExceptionTest)

} // namespace toolsluice::test

#include "uncaught_exception_test.moc"

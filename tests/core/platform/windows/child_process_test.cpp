#include "core/base/windows/win32.h"
#include "core/json/json.h"
#include "core/platform/program_search.h"
#include "tests/support/harness.h"
#include "tests/support/registry.h"

#include <QDir>

namespace toolsluice::test {

namespace {

using platform::ChildExit;

constexpr const char* printsArguments = "console.log(JSON.stringify(process.argv.slice(2)))";
/// It starts a process that leaves its parent's own job, and prints both ids.
constexpr const char* startsDaemon =
    "const daemon = require('child_process').spawn(process.execPath, ['-e', 'setInterval(() => {}, 1e6)'], "
    "{detached: true, stdio: 'ignore'}); console.log(process.pid, daemon.pid); setInterval(() => {}, 1e6)";

struct WindowsChild {
    WindowsChild() {
        QObject::connect(child.get(), &platform::ChildProcess::outputReceived,
                         [this](const QByteArray& bytes) { output += bytes; });
        QObject::connect(child.get(), &platform::ChildProcess::finished, [this](const ChildExit& ended) {
            output += ended.lastOutput;
            exit = ended;
        });
    }

    void start(const QString& program, const QStringList& arguments) const {
        child->start({program, arguments, scratch.environment(), scratch.path()});
    }
    void startScript(const QByteArray& script) const { start("node", {scratch.write("script.js", script)}); }

    ChildExit awaitExit() {
        return eventually([this] { return exit.has_value(); }) ? *exit : ChildExit{.code = -1};
    }

    std::vector<win32::Handle> awaitFamily() {
        std::vector<win32::Handle> family;
        for (const QByteArray& id : eventually([this] { return output.endsWith('\n'); })
                                        ? output.trimmed().split(' ')
                                        : QByteArrayList()) {
            family.emplace_back(OpenProcess(SYNCHRONIZE, FALSE, id.toUInt()));
        }
        return family;
    }

    Scratch scratch;
    QByteArray output;
    std::optional<ChildExit> exit;
    std::unique_ptr<platform::ChildProcess> child = std::make_unique<platform::ChildProcess>();
};

bool hasEnded(const win32::Handle& process) {
    return WaitForSingleObject(process.get(), timeoutMs) == WAIT_OBJECT_0;
}

QStringList awkwardWords() {
    return {"plain",  "",     "a b",    "José 😀", "a&echo.>injected", "\"&echo.>injected&\"",
            "%PATH%", "100%", "!PATH!", "^|<>()", "a\\\"b",           "a b\\",
            "a,b;c=d"};
}

} // namespace

class WindowsChildProcessTest : public QObject {
    Q_OBJECT

    static void verifyArrival(WindowsChild& node, const QString& program, const QStringList& before,
                              const QStringList& words) {
        node.start(program, before + words);
        const ChildExit exit = node.awaitExit();
        QVERIFY2(exit.kind == ChildExit::Kind::Exited && exit.code == 0,
                 qPrintable(exit.detail + exit.lastErrorOutput));
        QCOMPARE(json(node.output).get<QStringList>(), words);
        QVERIFY(!QFile::exists(node.scratch.path("injected")));
    }

private slots:
    void aProgramGetsEachArgumentAsText() {
        WindowsChild node;
        verifyArrival(node, "node", {node.scratch.write("a b.js", printsArguments)},
                      awkwardWords() << "two\nlines");
    }

    void aBatchFileGetsEachArgumentAsText_data() {
        QTest::addColumn<QString>("word");
        for (const QString& word : awkwardWords()) {
            QTest::newRow(qPrintable('"' + word + '"')) << word;
        }
    }

    void aBatchFileGetsEachArgumentAsText() {
        QFETCH(QString, word);
        if (word.contains('%') && qEnvironmentVariableIsSet("WINECONFIGDIR")) {
            QSKIP("Wine's cmd.exe fills variables in twice.");
        }
        WindowsChild node;
        node.scratch.write("a b/print.js", printsArguments);
        node.scratch.write("a b/print.cmd", "@node \"%~dp0print.js\" %*\r\n");
        verifyArrival(node, "a b\\print", {}, {word, "last"});
    }

    void aBatchFileIsRefusedWhatItCannotKeep() {
        WindowsChild node;
        node.start(node.scratch.write("a.cmd", "@echo %*\r\n"), {"a\necho.>injected"});
        QCOMPARE(node.awaitExit().kind, ChildExit::Kind::NeverStarted);
        VERIFY_CONTAINS(node.exit->detail, "line break");
    }

    void npxGetsEachArgumentAsText() {
        WindowsChild node;
        const QString real = platform::findProgram("npx", node.scratch.environment()).value().path;
        QVERIFY2(real.endsWith(u"npx.cmd"), qPrintable(real));
        node.scratch.write("node/npx.cmd", contentOf(real));
        node.scratch.write("node/node_modules/npm/bin/npx-cli.js", printsArguments);
        verifyArrival(node, "node/npx", {}, awkwardWords() << "two\nlines" << QString(9000, 'a'));
    }

    void aProgramInTheWorkingFolderIsNotFoundByName() {
        WindowsChild node;
        node.scratch.write("planted.cmd", "@echo.>injected\r\n");
        node.start("planted", {});
        VERIFY_CONTAINS(node.awaitExit().detail, "'planted' was not found");
    }

    void stopSendsWhatIsQueuedAndThenClosesStdin() {
        WindowsChild node;
        node.startScript("console.log('ready'); require('fs').writeFileSync('count', '' + "
                         "require('fs').readFileSync(0).length)");
        QVERIFY(eventually([&] { return !node.output.isEmpty(); }));
        node.child->writeLine(QByteArray(999'999, 'x'));
        node.child->closeInput();
        QCOMPARE(node.awaitExit().code, 0);
        QCOMPARE(contentOf(node.scratch.path("count")), "1000000");
    }

    void aPauseHoldsTheWriterBackAndLosesNothing() {
        WindowsChild node;
        node.child->setOutputPaused(true);
        node.startScript(
            "const fs = require('fs'); fs.writeFileSync('started', ''); "
            "fs.writeSync(1, Buffer.alloc(8e6)); fs.writeFileSync('finished', ''); process.exitCode = 7");
        QVERIFY(eventually([&] { return QFile::exists(node.scratch.path("started")); }));
        QTest::qWait(300);
        QVERIFY(node.output.isEmpty() && !QFile::exists(node.scratch.path("finished")));
        node.child->setOutputPaused(false);
        QCOMPARE(node.awaitExit().code, 7);
        QCOMPARE(node.output.size(), 8'000'000);
    }

    void aChildThatReadsNothingHoldsUsBack() {
        WindowsChild node;
        node.startScript(startsDaemon);
        node.child->writeLine(QByteArray(1'000'000, 'x'));
        const std::vector<win32::Handle> family = node.awaitFamily();
        QVERIFY(node.child->bytesToWrite() > 500'000);
        node.child->stop();
        QCOMPARE(node.awaitExit().kind, ChildExit::Kind::Stopped);
        QVERIFY(family.size() == 2 && std::ranges::all_of(family, hasEnded));
    }

    void theFamilyEndsWhenTheGatewayIsKilled() {
        WindowsChild node;
        const QString script = node.scratch.write(
            "daemon.js",
            QByteArray(startsDaemon)
                .replace("console.log(process.pid, daemon.pid)",
                         "require('fs').writeFileSync('ids', `${process.pid} ${daemon.pid}\\n`)"));
        QProcess gateway;
        gateway.setProcessEnvironment(node.scratch.environment());
        gateway.setWorkingDirectory(node.scratch.path());
        gateway.start(toolsluicePath(),
                      {"run", "--policy",
                       node.scratch.write("p.json", R"({"version": "1", "default": "allow"})"), "--", "node",
                       script});
        gateway.write(R"({"jsonrpc": "2.0", "id": 1, "method": "ping"})"
                      "\n");
        QVERIFY(eventually([&] { return QFileInfo(node.scratch.path("ids")).size() > 0; }));
        node.output = contentOf(node.scratch.path("ids"));
        const std::vector<win32::Handle> family = node.awaitFamily();
        gateway.kill();
        QVERIFY(gateway.waitForFinished(timeoutMs));
        QVERIFY(family.size() == 2 && std::ranges::all_of(family, hasEnded));
    }
};

REGISTER_TEST(WindowsChildProcessTest)

} // namespace toolsluice::test

#include "child_process_test.moc"

#include "core/platform/child_process.h"
#include "tests/support/harness.h"
#include "tests/support/registry.h"

#include <QDir>

#include <unistd.h>

#include <csignal>

namespace toolsluice::test {

namespace {

using platform::ChildExit;

/// Starts a grandchild, and notes both ids in the file `ids`. Both ignore SIGTERM and the end of their input.
constexpr const char* stubbornFamily = "trap '' TERM; sleep 300 & echo $$ $! >new; mv new ids; ";

/// The same, with the grandchild in a session of its own, as a daemon is.
constexpr const char* scatteredFamily =
    "setsid sh -c 'echo $0 $$ >new; mv new ids; exec sleep 300' $$ & wait";

QByteArrayList awaitFamily(const Scratch& scratch) {
    const bool isThere = eventually([&] { return QFile::exists(scratch.path("ids")); });
    return isThere ? contentOf(scratch.path("ids")).simplified().split(' ') : QByteArrayList();
}

bool isRunning(const QByteArray& id) {
    QFile status("/proc/" + id + "/stat");
    return status.open(QIODevice::ReadOnly) && !status.readAll().contains(") Z ");
}

bool allEnd(const QByteArrayList& ids) {
    return ids.size() == 2 && eventually([&] { return std::ranges::none_of(ids, isRunning); });
}

struct ShellChild {
    explicit ShellChild(const QString& script) {
        QObject::connect(child.get(), &platform::ChildProcess::finished,
                         [this](const ChildExit& e) { exits << e; });
        child->start({"sh", {"-c", script}, scratch.environment(), scratch.path()});
    }

    ChildExit awaitExit() {
        return eventually([this] { return !exits.isEmpty(); }) ? exits.first() : ChildExit{.code = -1};
    }

    Scratch scratch;
    QList<ChildExit> exits;
    std::unique_ptr<platform::ChildProcess> child = std::make_unique<platform::ChildProcess>();
};

} // namespace

class ChildProcessTest : public QObject {
    Q_OBJECT

private slots:
    void stopSendsWhatIsQueuedAndThenClosesStdin() {
        ShellChild shell("trap '' TERM; wc -c >count");
        shell.child->writeLine(QByteArray(99'999, 'x'));
        shell.child->stop();
        QCOMPARE(shell.awaitExit().code, 0);
        QCOMPARE(contentOf(shell.scratch.path("count")).trimmed(), "100000");
    }

    void stopTerminatesBeforeItKills() {
        ShellChild shell("trap 'touch terminated; exit' TERM; echo 1 >ids; sleep 300 & wait");
        QVERIFY(!awaitFamily(shell.scratch).isEmpty());
        shell.child->stop();
        QCOMPARE(shell.awaitExit().kind, ChildExit::Kind::Stopped);
        QVERIFY(QFile::exists(shell.scratch.path("terminated")));
    }

    void stopKillsAStubbornFamily() {
        ShellChild shell(stubbornFamily + QString("wait"));
        const QByteArrayList family = awaitFamily(shell.scratch);
        shell.child->stop();
        QVERIFY(std::ranges::all_of(family, isRunning));
        QCOMPARE(shell.awaitExit().kind, ChildExit::Kind::Stopped);
        QVERIFY(allEnd(family));
    }

    void aGrandchildEndsWithTheChild() {
        ShellChild shell(stubbornFamily + QString("exit 5"));
        QCOMPARE(shell.awaitExit().code, 5);
        QVERIFY(allEnd(awaitFamily(shell.scratch)));
    }

    void theFamilyEndsWithTheObject_data() {
        QTest::addColumn<QString>("script");
        QTest::newRow("in one group") << QString(stubbornFamily + QString("wait"));
        QTest::newRow("with a daemon") << QString(scatteredFamily);
    }

    void theFamilyEndsWithTheObject() {
        QFETCH(QString, script);
        ShellChild shell(script);
        const QByteArrayList family = awaitFamily(shell.scratch);
        shell.child.reset();
        QVERIFY(allEnd(family));
    }

    void anotherChildsDaemonLivesOn() {
        ShellChild ended(scatteredFamily);
        const ShellChild other(scatteredFamily);
        const QByteArrayList endedFamily = awaitFamily(ended.scratch);
        const QByteArrayList otherFamily = awaitFamily(other.scratch);
        ended.child.reset();
        QVERIFY(allEnd(endedFamily));
        QCOMPARE(std::ranges::count_if(otherFamily, isRunning), 2);
    }

    void theFamilyEndsWhenOurWholeGroupIsKilled_data() { theFamilyEndsWithTheObject_data(); }

    void theFamilyEndsWhenOurWholeGroupIsKilled() {
        QFETCH(QString, script);
        const Scratch scratch;
        QProcess parent;
        parent.setProcessEnvironment(scratch.environment());
        parent.setWorkingDirectory(scratch.path());
        parent.setChildProcessModifier([] { ::setsid(); });
        parent.start(toolsluicePath(), {"server", "add", "stubborn", "--", "sh", "-c", script});
        const QByteArrayList family = awaitFamily(scratch);
        QVERIFY(parent.processId() > 0);
        QCOMPARE(::kill(-static_cast<pid_t>(parent.processId()), SIGKILL), 0);
        QVERIFY(parent.waitForFinished(timeoutMs));
        QVERIFY(allEnd(family));
    }

    void namesAMissingInterpreter() {
        const Scratch scratch;
        const QString script = scratch.write("server", "#!/no/such/interpreter\n");
        QFile::setPermissions(script, QFile::ReadOwner | QFile::ExeOwner);
        platform::ChildProcess child;
        QStringList causes;
        connect(&child, &platform::ChildProcess::finished,
                [&](const ChildExit& exit) { causes << exit.detail; });
        child.start({script, {}, scratch.environment(), {}});
        QVERIFY(eventually([&] { return !causes.isEmpty(); }));
        VERIFY_CONTAINS(causes.first(), "interpreter");
    }

    void leavesNoDescriptorsBehind() {
        const auto countAfter = [](int runs) {
            for (int i = 0; i < runs; ++i) {
                ShellChild("exit 0").awaitExit();
                const ShellChild abandoned("cat");
            }
            return QDir("/proc/self/fd").entryList(QDir::AllEntries | QDir::System).size();
        };
        const qsizetype before = countAfter(1);
        QCOMPARE(countAfter(20), before);
    }

    void aDaemonLastsUntilTheLastSessionOfItsProgram() {
        ShellChild first(scatteredFamily);
        const QByteArray daemon = awaitFamily(first.scratch).value(1);
        const Scratch elsewhere;
        auto second = std::make_unique<platform::ChildProcess>();
        second->start({"sh", {"-c", scatteredFamily}, first.scratch.environment(), elsewhere.path()});
        const QByteArray secondDaemon = awaitFamily(elsewhere).value(1);
        first.child.reset();
        QVERIFY(isRunning(daemon));
        second.reset();
        QVERIFY(allEnd({daemon, secondDaemon}));
    }

    void aLauncherMayLeaveItsStreamsToTheServer() {
        ShellChild shell("exec 3<&0; sh -c 'echo $0 $$ >new; mv new ids; exec cat' $$ <&3 & exit 0");
        QByteArray output;
        connect(shell.child.get(), &platform::ChildProcess::outputReceived,
                [&](const QByteArray& bytes) { output += bytes; });
        const QByteArrayList family = awaitFamily(shell.scratch);
        QVERIFY(eventually([&] { return !QFile::exists("/proc/" + family.value(0)); }));
        shell.child->writeLine("hello");
        QVERIFY(eventually([&] { return output == "hello\n" || !shell.exits.isEmpty(); }));
        QVERIFY(shell.exits.isEmpty());
        shell.child->stop();
        QCOMPARE(shell.awaitExit().code, 0);
        QVERIFY(allEnd(family));
    }

    void startsWhatNodeWouldStart() {
        const Scratch scratch;
        QFile::setPermissions(scratch.write("plain", "exit $1"), QFile::ReadOwner | QFile::ExeOwner);
        QProcessEnvironment environment = scratch.environment();
        environment.insert("PATH", "/nowhere:");
        for (const char* program : {"plain", "./plain", "~/plain"}) {
            platform::ChildProcess child;
            int code = -1;
            connect(&child, &platform::ChildProcess::finished,
                    [&](const ChildExit& exit) { code = exit.code; });
            child.start({program, {"7"}, environment, scratch.path()});
            QVERIFY(eventually([&] { return code >= 0; }));
            QCOMPARE(code, 7);
        }
    }
};

REGISTER_TEST(ChildProcessTest)

} // namespace toolsluice::test

#include "child_process_test.moc"

#include "core/store/config/modes.h"
#include "tests/bench/window/bench.h"

#include <QDir>
#include <QFile>
#include <QScopeGuard>
#include <QTest>

#include <array>

namespace toolsluice::bench {

namespace {

constexpr int settlingMs = 5000;
constexpr double shortestQuietMs = 35'000;

struct ThreadUse {
    qint64 wakeUps = 0;
    qint64 cpuNanoseconds = 0;
};

using UseByThread = QHash<QString, ThreadUse>;

UseByThread useOf(const QProcess& process) {
    const QDir threads(QString("/proc/%1/task").arg(process.processId()));
    UseByThread uses;
    for (const QString& thread : threads.entryList(QDir::Dirs | QDir::NoDotAndDotDot)) {
        const QString status = threads.filePath(thread + "/status");
        QFile schedule(threads.filePath(thread + "/schedstat"));
        if (schedule.open(QIODevice::ReadOnly)) {
            uses[thread] = {statusField(status, "voluntary_ctxt_switches") +
                                statusField(status, "nonvoluntary_ctxt_switches"),
                            schedule.readAll().split(' ').front().toLongLong()};
        }
    }
    if (uses.isEmpty()) {
        stop("Cannot read the threads of " + process.program() + ' ' + process.arguments().join(' '));
    }
    return uses;
}

struct IdleSubject {
    IdleSubject(const char* text) : label(text) {}

    QString label;
    QProcess process;
    UseByThread before;

    QString tableRow() const {
        ThreadUse sum;
        const UseByThread after = useOf(process);
        for (auto thread = after.begin(); thread != after.end(); ++thread) {
            sum.wakeUps += thread->wakeUps - before.value(thread.key()).wakeUps;
            sum.cpuNanoseconds += thread->cpuNanoseconds - before.value(thread.key()).cpuNanoseconds;
        }
        return QString("| %1 | %2 | %3 | %4 µs |")
            .arg(label)
            .arg(after.size())
            .arg(sum.wakeUps)
            .arg(sum.cpuNanoseconds / 1000);
    }
};

} // namespace

void reportIdle(const std::function<void()>& meanwhile) {
    const EchoHome home;
    stopUnless(store::startObserving(home.storeHome(), "echo", "idle", systemTime() + std::chrono::hours(1)));
    std::array<IdleSubject, 3> subjects{
        {{"`toolsluice-desktop --tray`"}, {"`serve`"}, {"`run`, after a call"}}};
    const auto endAll = qScopeGuard([&] {
        for (IdleSubject& subject : subjects) {
            subject.process.terminate();
            subject.process.waitForFinished();
        }
    });
    home.start(subjects[0].process, "toolsluice-desktop", {"--tray"});
    home.start(subjects[1].process, "toolsluice", {"serve", "--port", "0"});
    home.startGateway(subjects[2].process, "idle");
    subjects[2].process.write(echoCall(1));
    waitFor("an answer", [&] { return subjects[2].process.canReadLine(); });
    QTest::qWait(settlingMs);

    for (IdleSubject& subject : subjects) {
        subject.before = useOf(subject.process);
    }
    const double startMs = milliseconds();
    meanwhile();
    waitFor("the quiet period", [&] { return milliseconds() - startMs >= shortestQuietMs; });
    print(QString("| Idle for %1 s | Threads | Context switches | CPU |\n| --- | ---: | ---: | ---: |")
              .arg(qRound((milliseconds() - startMs) / 1000)));
    for (const IdleSubject& subject : subjects) {
        print(subject.tableRow());
    }
}

} // namespace toolsluice::bench

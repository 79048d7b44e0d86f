#include "tests/core/store/store_fixture.h"
#include "tests/support/registry.h"

#include <sys/wait.h>
#include <unistd.h>

namespace toolsluice::test {

using namespace store;

class RaceTest : public QObject {
    Q_OBJECT

    /// Waits for `startGate` to close, makes 30 calls, and exits with the number that failed.
    [[noreturn]] static void race(const Home& home, int startGate) {
        char unused = 0;
        std::ignore = ::read(startGate, &unused, 1);
        Database database(home, std::chrono::milliseconds(timeoutMs));
        ManualClock time;
        int failures = 0;
        for (int call = 0; call < 30; ++call) {
            failures += recordUnder(payPolicy(R"("max":100)"), database, payCall(), time.clock()) ? 0 : 1;
        }
        ::_exit(failures);
    }

private slots:
    void eightProcessesOnAnEmptyFolderShareOneLimit() {
        StoreFixture store;
        std::array<int, 2> gate{};
        QCOMPARE(::pipe(gate.data()), 0);
        std::array<pid_t, 8> racers{};
        for (pid_t& racer : racers) {
            racer = ::fork();
            if (racer == 0) {
                ::close(gate[1]);
                race(store.home, gate[0]);
            }
        }
        ::close(gate[1]);
        ::close(gate[0]);
        for (const pid_t racer : racers) {
            int status = -1;
            QVERIFY(racer > 0 && ::waitpid(racer, &status, 0) == racer);
            QCOMPARE(status, 0);
        }
        QVERIFY(countLog(store.database, {}).value() == (LogCounts{.calls = 240, .blocked = 140}));
    }
};

REGISTER_TEST(RaceTest)

} // namespace toolsluice::test

#include "race_test.moc"

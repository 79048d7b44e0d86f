#include "core/platform/background.h"
#include "tests/support/harness.h"
#include "tests/support/registry.h"

#include <QSemaphore>
#include <QThreadPool>

#include <atomic>

namespace toolsluice::test {

class BackgroundTest : public QObject {
    Q_OBJECT

    static platform::Waited waitForCancellation() {
        return platform::waitUntil([] { return false; }, std::chrono::milliseconds(timeoutMs));
    }

private slots:
    void handsTheResultToTheCallingThread() {
        QThread* workThread = nullptr;
        QThread* doneThread = nullptr;
        platform::inBackground(this, &QThread::currentThread, [&](QThread* thread) {
            workThread = thread;
            doneThread = QThread::currentThread();
        });
        QVERIFY(eventually([&] { return doneThread != nullptr; }));
        QCOMPARE(doneThread, thread());
        QVERIFY(workThread != thread());
    }

    void blockedWorkStarvesNoOther() {
        const int count = QThread::idealThreadCount() + 8;
        std::atomic<int> started = 0;
        QList<QFuture<void>> blocked;
        for (int index = 0; index < count; ++index) {
            blocked << platform::startInBackground([&] {
                ++started;
                waitForCancellation();
            });
        }
        const bool haveAllStarted = eventually([&] { return started == count; });
        for (QFuture<void>& work : blocked) {
            work.cancel();
            work.waitForFinished();
        }
        QVERIFY(haveAllStarted);
    }

    void destroyingTheReceiverCancelsTheWork() {
        auto receiver = std::make_unique<QObject>();
        platform::Waited waited = platform::Waited::Done;
        bool isDelivered = false;
        QFuture<void> work = platform::inBackground(
            receiver.get(), [&] { return waited = waitForCancellation(); },
            [&](platform::Waited) { isDelivered = true; });
        receiver.reset();
        work.waitForFinished();
        QCoreApplication::processEvents();
        QCOMPARE(waited, platform::Waited::Cancelled);
        QVERIFY(!isDelivered);
    }

    void aResultMayDestroyItsReceiver() {
        auto receiver = std::make_unique<QObject>();
        platform::inBackground(
            receiver.get(), [] { return 1; }, [&](int) { receiver.reset(); });
        QVERIFY(eventually([&] { return receiver == nullptr; }));
    }

    void aPoolOfOneKeepsTheOrderAndLosesNoWork() {
        QThreadPool pool;
        pool.setMaxThreadCount(1);
        QSemaphore gate;
        pool.start([&] { gate.acquire(); });
        auto leaving = std::make_unique<QObject>();
        QList<int> worked;
        QList<int> delivered;
        for (int number = 0; number < 6; ++number) {
            platform::inBackground(
                pool, number % 2 == 0 ? leaving.get() : this,
                [&, number] { return worked.emplace_back(platform::isCancelled() ? -1 : number); },
                [&](int result) { delivered << result; });
        }
        leaving.reset();
        gate.release();
        QVERIFY(eventually([&] { return delivered.contains(5); }));
        QCOMPARE(worked, (QList<int>{0, 1, 2, 3, 4, 5}));
        QCOMPARE(delivered, (QList<int>{1, 3, 5}));
    }
};

REGISTER_TEST(BackgroundTest)

} // namespace toolsluice::test

#include "background_test.moc"

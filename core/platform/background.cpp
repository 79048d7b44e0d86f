#include "core/platform/background.h"

#include <QCoreApplication>
#include <QDeadlineTimer>
#include <QEventLoop>
#include <QFutureWatcher>
#include <QPromise>
#include <QThreadPool>
#include <QTimer>

#include <atomic>
#include <limits>

namespace toolsluice::platform {

namespace {

using Promise = std::shared_ptr<QPromise<void>>;

std::atomic<bool> isExiting = false;
/// The promise of the cancellable work that this thread is running.
thread_local const QPromise<void>* cancellableWork = nullptr;

/// Work may block for minutes, as a sign-in does, so the number of threads has no limit.
class UnboundedPool : public QThreadPool {
public:
    static UnboundedPool& instance() {
        static UnboundedPool pool;
        return pool;
    }

private:
    UnboundedPool() {
        setMaxThreadCount(std::numeric_limits<int>::max());
        // A thread's end is what deletes the objects that its work left to deleteLater().
        setExpiryTimeout(0);
        // Qt delivers no events once the application object is gone, so the work must end before that.
        qAddPostRoutine([] {
            isExiting = true;
            instance().waitForDone();
        });
    }
};

Promise startedPromise() {
    auto promise = std::make_shared<QPromise<void>>();
    promise->start();
    return promise;
}

void runOn(QThreadPool* pool, const Promise& promise, std::function<void()> work) {
    const bool isCancellable = pool == nullptr;
    QThreadPool& chosen = isCancellable ? UnboundedPool::instance() : *pool;
    chosen.start([promise, isCancellable, work = std::move(work)]() noexcept {
        cancellableWork = isCancellable ? promise.get() : nullptr;
        work();
        cancellableWork = nullptr;
        promise->finish();
    });
}

} // namespace

QFuture<void> startInBackground(std::function<void()> work) {
    const Promise promise = startedPromise();
    runOn(nullptr, promise, std::move(work));
    return promise->future();
}

QFuture<void> detail::start(QThreadPool* pool, QObject* receiver, std::function<void()> work,
                            std::function<void()> done) {
    const Promise promise = startedPromise();
    auto* watcher = new QFutureWatcher<void>(receiver);
    QObject::connect(watcher, &QObject::destroyed, [promise] { promise->future().cancel(); });
    QObject::connect(watcher, &QFutureWatcherBase::finished, receiver, [watcher, done = std::move(done)] {
        watcher->deleteLater();
        done();
    });
    // The watcher is set before the work starts, so that results arrive in the order in which they finish.
    watcher->setFuture(promise->future());
    runOn(pool, promise, std::move(work));
    return promise->future();
}

bool isCancelled() {
    return cancellableWork != nullptr && (isExiting || cancellableWork->isCanceled());
}

Waited waitUntil(const std::function<bool()>& isDone, std::chrono::milliseconds timeout,
                 Cancellable cancellable) {
    const QDeadlineTimer deadline(timeout);
    QEventLoop loop;
    QTimer wakeUp;
    wakeUp.start(std::chrono::milliseconds(100));
    while (!isDone()) {
        if (cancellable == Cancellable::Yes && isCancelled()) {
            return Waited::Cancelled;
        }
        if (deadline.hasExpired()) {
            return Waited::TimedOut;
        }
        loop.processEvents(QEventLoop::WaitForMoreEvents);
    }
    return Waited::Done;
}

} // namespace toolsluice::platform

#include "core/platform/background.h"

#include <QCoreApplication>
#include <QDeadlineTimer>
#include <QEventLoop>
#include <QSet>
#include <QThread>
#include <QTimer>

#include <mutex>

namespace toolsluice::platform {

namespace {

/// Qt delivers no events once the application object is gone, so the threads must end before it does.
class BackgroundThreads {
public:
    static BackgroundThreads& instance() {
        static BackgroundThreads threads;
        return threads;
    }

    void add(QThread* thread) {
        const std::scoped_lock lock(m_mutex);
        m_threads.insert(thread);
    }

    void remove(QThread* thread) {
        const std::scoped_lock lock(m_mutex);
        m_threads.remove(thread);
    }

private:
    BackgroundThreads() {
        qAddPostRoutine([] { instance().finishAll(); });
    }

    void finishAll() {
        const std::scoped_lock lock(m_mutex);
        for (QThread* thread : std::as_const(m_threads)) {
            thread->requestInterruption();
        }
        for (QThread* thread : std::as_const(m_threads)) {
            thread->wait();
        }
    }

    std::mutex m_mutex;
    QSet<QThread*> m_threads;
};

} // namespace

void startInBackground(QObject* receiver, std::function<void()> work, std::function<void()> done) {
    QThread* thread = QThread::create(std::move(work));
    BackgroundThreads::instance().add(thread);
    QObject::connect(receiver, &QObject::destroyed, thread, &QThread::requestInterruption);
    QObject::connect(thread, &QThread::finished, receiver, std::move(done));
    QObject::connect(thread, &QThread::finished, thread, [thread] {
        BackgroundThreads::instance().remove(thread);
        thread->deleteLater();
    });
    thread->start();
}

bool isCancelled() {
    return QThread::currentThread()->isInterruptionRequested();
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

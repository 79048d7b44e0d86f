#pragma once

#include <QFuture>

#include <chrono>
#include <functional>
#include <memory>
#include <optional>

class QThreadPool;

// The one way to work off the calling thread. An exception that escapes the work ends the program.
namespace toolsluice::platform {

/// Starts `work` at once, however much other work is blocked. Cancelling the future makes isCancelled() true
/// for the work. The program cancels all such work before it exits, and waits for it.
QFuture<void> startInBackground(std::function<void()> work);

namespace detail {

/// Without a `pool`, the work runs as in startInBackground().
QFuture<void> start(QThreadPool* pool, QObject* receiver, std::function<void()> work,
                    std::function<void()> done);

template <typename Work, typename Done>
QFuture<void> startWithResult(QThreadPool* pool, QObject* receiver, Work work, Done done) {
    const auto result = std::make_shared<std::optional<decltype(work())>>();
    return start(
        pool, receiver, [result, work = std::move(work)]() mutable { result->emplace(work()); },
        [result, done = std::move(done)]() mutable { done(std::move(**result)); });
}

} // namespace detail

/// Runs `work` as startInBackground() does, and hands its result to `done` on the calling thread, to which
/// `receiver` belongs. Destroying `receiver` cancels the work and drops `done`. `work` must capture by value.
template <typename Work, typename Done>
QFuture<void> inBackground(QObject* receiver, Work work, Done done) {
    return detail::startWithResult(nullptr, receiver, std::move(work), std::move(done));
}

/// Queues `work` on `pool`, which runs it in order if it has one thread. Destroying `receiver` only drops
/// `done`: the work is never skipped or cancelled, so that a queued write is not lost.
template <typename Work, typename Done>
void inBackground(QThreadPool& pool, QObject* receiver, Work work, Done done) {
    detail::startWithResult(&pool, receiver, std::move(work), std::move(done));
}

/// Whether the background work that asks has been cancelled.
bool isCancelled();

enum class Waited { Done, TimedOut, Cancelled };
enum class Cancellable { Yes, No };

/// Runs this thread's events until `isDone`. Not for the GUI thread.
Waited waitUntil(const std::function<bool()>& isDone, std::chrono::milliseconds timeout,
                 Cancellable cancellable = Cancellable::Yes);

} // namespace toolsluice::platform

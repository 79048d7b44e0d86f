#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>

class QObject;

namespace toolsluice::platform {

/// Runs `work` on a thread of its own, then `done` on the calling thread, to which `receiver` belongs.
/// Destroying `receiver` drops `done` and cancels the work. The program cancels it too before it exits, and
/// waits for it.
void startInBackground(QObject* receiver, std::function<void()> work, std::function<void()> done);

/// As startInBackground(), handing what `work` returns to `done`. `work` must capture by value.
template <typename Work, typename Done>
void inBackground(QObject* receiver, Work work, Done done) {
    const auto outcome = std::make_shared<std::optional<decltype(work())>>();
    startInBackground(
        receiver, [outcome, work = std::move(work)] { outcome->emplace(work()); },
        [outcome, done = std::move(done)] { done(**outcome); });
}

/// Whether the background work that asks has been cancelled.
bool isCancelled();

enum class Waited { Done, TimedOut, Cancelled };
enum class Cancellable { Yes, No };

/// Runs this thread's events until `isDone`. Not for the GUI thread.
Waited waitUntil(const std::function<bool()>& isDone, std::chrono::milliseconds timeout,
                 Cancellable cancellable = Cancellable::Yes);

} // namespace toolsluice::platform

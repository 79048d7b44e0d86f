#pragma once

#include "core/base/result.h"
#include "core/store/config/home.h"
#include "tests/support/harness.h"

#include <QProcess>

#include <chrono>
#include <ctime>

namespace toolsluice::bench {

[[noreturn]] void stop(const QString& problem);

template <typename Value>
void stopUnless(const Result<Value>& result) {
    if (!result) {
        stop(result.error().message);
    }
}

void waitFor(const QString& what, const std::function<bool()>& condition);
void print(const QString& line);

/// CLOCK_MONOTONIC reads the same in every process.
double milliseconds(clockid_t clock = CLOCK_MONOTONIC);
/// A number from a file such as /proc/self/status.
qint64 statusField(const QString& path, const QByteArray& name);

/// A scratch home with the server "echo", which has a pattern rule and a limit.
struct EchoHome : test::Scratch {
    EchoHome();

    store::Home storeHome() const { return store::Home::at(home()); }
    void start(QProcess& process, const QString& program, const QStringList& arguments) const;
    /// Starts `toolsluice run`, and returns once it has shaken hands with the server.
    void startGateway(QProcess& process, const QString& grant) const;
};

/// One line. No two numbers give the same arguments, and each twentieth call is blocked.
QByteArray echoCall(int number);

/// A month of made-up calls.
void fillLog(const store::Home& home, qint64 rowCount);
/// Takes the log back to the first schema, and times the migration for which other gateways would wait.
void reportMigration(const store::Home& home);

void reportLargeLog(const EchoHome& small, const EchoHome& large);
/// The part of reportLargeLog() that runs in a process of its own, started at `startMs`.
void timeFilters(double startMs);

void reportLoad(const EchoHome& home);

/// Leaves the app, `serve` and `run` with nothing to do while `meanwhile` runs, then reports what they did.
void reportIdle(const std::function<void()>& meanwhile);

} // namespace toolsluice::bench

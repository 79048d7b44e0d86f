#include "tests/bench/window/open_app.h"

#include <QTimer>

#include <algorithm>
#include <array>
#include <future>

namespace toolsluice::bench {

namespace {

constexpr int loadGateways = 2;
constexpr int callsPerSecondEach = 1000;
constexpr int callsEach = 5 * callsPerSecondEach;
constexpr int mostCallsInFlight = 50;

/// Returns the calls a second that were answered.
double sendAtPace(const EchoHome& home, const QString& grant) {
    QProcess gateway;
    home.startGateway(gateway, grant);
    const double startMs = milliseconds();
    int sent = 0;
    int answered = 0;
    while (answered < callsEach) {
        const double elapsedMs = milliseconds() - startMs;
        if (gateway.state() != QProcess::Running || elapsedMs > test::timeoutMs) {
            stop("The gateway stopped answering. " + gateway.readAllStandardError());
        }
        const int due = static_cast<int>(elapsedMs * callsPerSecondEach / 1000);
        while (sent < std::min({due, callsEach, answered + mostCallsInFlight})) {
            gateway.write(echoCall(++sent));
        }
        gateway.waitForReadyRead(2);
        while (gateway.canReadLine()) {
            answered += gateway.readLine().contains("\"id\"") ? 1 : 0;
        }
    }
    const double rate = answered * 1000 / (milliseconds() - startMs);
    gateway.closeWriteChannel();
    gateway.waitForFinished(test::timeoutMs);
    return rate;
}

/// Ticks each millisecond on the GUI thread, and keeps the longest gap.
struct StallWatch {
    StallWatch() {
        timer.setTimerType(Qt::PreciseTimer);
        timer.callOnTimeout([this] {
            const double now = milliseconds();
            const double cpu = milliseconds(CLOCK_THREAD_CPUTIME_ID);
            longestMs = std::max(longestMs, now - std::exchange(lastMs, now));
            longestCpuMs = std::max(longestCpuMs, cpu - std::exchange(lastCpuMs, cpu));
        });
        timer.start(1);
    }

    QTimer timer;
    double lastMs = milliseconds();
    double lastCpuMs = milliseconds(CLOCK_THREAD_CPUTIME_ID);
    double longestMs = 0;
    double longestCpuMs = 0;
};

} // namespace

void reportLoad(const EchoHome& home) {
    OpenApp app(home.storeHome());
    const gui::CallModel& list = app.feed.model();
    waitFor("the first rows", [&] { return list.rowCount() > 0; });
    app.desktop.window().repaint();
    const qint64 lastOldId = list.group(0).latest.id;

    QSet<qint64> listedIds;
    const QObject context;
    const auto noteRows = [&](int first, int last) {
        for (int row = first; row <= last; ++row) {
            if (list.group(row).latest.id > lastOldId) {
                listedIds.insert(list.group(row).latest.id);
            }
        }
    };
    QObject::connect(&list, &gui::CallModel::rowsInserted, &context,
                     [&](const QModelIndex&, int first, int last) { noteRows(first, last); });
    QObject::connect(&list, &gui::CallModel::modelReset, &context, [&] { noteRows(0, list.rowCount() - 1); });

    StallWatch stalls;
    std::array<std::future<double>, loadGateways> senders;
    for (std::size_t index = 0; index < senders.size(); ++index) {
        senders.at(index) =
            std::async(std::launch::async, sendAtPace, std::cref(home), QString("load-%1").arg(index));
    }
    double rate = 0;
    for (std::future<double>& sender : senders) {
        waitFor("the answers",
                [&] { return sender.wait_for(Duration::zero()) == std::future_status::ready; });
        rate += sender.get();
    }
    store::Database database(app.workspace.home());
    const qint64 newestId = store::newestLogId(database).value();
    waitFor("the last call to be listed", [&] { return list.group(0).latest.id == newestId; });

    print("| Calls a second | Answered | Logged | Listed as they came | Longest stall | Most CPU in one "
          "stall |\n"
          "| ---: | ---: | ---: | ---: | ---: | ---: |");
    print(QString("| %1 | %2 | %3 | %4 | %5 ms | %6 ms |\n")
              .arg(qRound(rate))
              .arg(loadGateways * callsEach)
              .arg(store::countLog(database, {.tool = "echo"}).value().calls)
              .arg(listedIds.size())
              .arg(qRound(stalls.longestMs))
              .arg(qRound(stalls.longestCpuMs)));
}

} // namespace toolsluice::bench

#include "tests/bench/window/bench.h"

#include "core/store/config/config.h"

#include <QCoreApplication>
#include <QFile>

#include <cstdio>
#include <stdexcept>

namespace toolsluice::bench {

// Thrown, so that the children are ended and the scratch homes deleted.
void stop(const QString& problem) {
    throw std::runtime_error(problem.toStdString());
}

void waitFor(const QString& what, const std::function<bool()>& condition) {
    if (!test::eventually(condition)) {
        stop("Waited in vain for " + what);
    }
}

void print(const QString& line) {
    std::puts(qUtf8Printable(line));
    std::fflush(stdout);
}

double milliseconds(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
}

qint64 statusField(const QString& path, const QByteArray& name) {
    QFile file(path);
    const QByteArrayList lines =
        file.open(QIODevice::ReadOnly) ? file.readAll().split('\n') : QByteArrayList();
    for (const QByteArray& line : lines) {
        if (line.startsWith(name + ':')) {
            return line.simplified().split(' ').value(1).toLongLong();
        }
    }
    stop(QString("Cannot read %1 from %2. This benchmark needs Linux.").arg(name, path));
}

EchoHome::EchoHome() {
    const QString policy = write("echo.json", R"({"version": "1", "default": "deny", "tools": {"echo": {
        "require": [{"conditions": [{"path": "args.text", "op": "regex", "value": "^[a-z ]+$"}]}],
        "rate_limit": "10000000/day"}}})");
    const QString peer = QCoreApplication::applicationDirPath() + "/bench-peer";
    const test::CommandOutput added = run({"server", "add", "echo", "--policy", policy, "--", peer, "echo"});
    if (added.exitCode != 0) {
        stop("The server was not added. " + added.err);
    }
    stopUnless(store::editConfig(storeHome(), [](store::Config& config) -> Result<> {
        config.settings.port = 0;
        return {};
    }));
}

void EchoHome::start(QProcess& process, const QString& program, const QStringList& arguments) const {
    process.setProcessEnvironment(environment());
    process.start(QCoreApplication::applicationDirPath() + '/' + program, arguments);
    if (!process.waitForStarted(test::timeoutMs)) {
        stop(QString("Cannot start %1: %2").arg(program, process.errorString()));
    }
}

void EchoHome::startGateway(QProcess& process, const QString& grant) const {
    start(process, "toolsluice", {"run", "--server", "echo", "--grant", grant});
    process.write(R"({"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18",)"
                  R"("capabilities":{},"clientInfo":{"name":"bench","version":"1"}}})"
                  "\n");
    while (!process.canReadLine()) {
        if (!process.waitForReadyRead(test::timeoutMs)) {
            stop("The gateway did not answer. " + process.readAllStandardError());
        }
    }
    process.readLine();
    process.write(R"({"jsonrpc":"2.0","method":"notifications/initialized"})"
                  "\n");
}

QByteArray echoCall(int number) {
    return QString(R"({"jsonrpc":"2.0","id":%1,"method":"tools/call",)"
                   R"("params":{"name":"echo","arguments":{"text":"%2","number":%1}}})"
                   "\n")
        .arg(number)
        .arg(number % 20 == 0 ? "NO" : "hello world")
        .toUtf8();
}

} // namespace toolsluice::bench

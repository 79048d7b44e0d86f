#include "core/http/request_guard.h"
#include "core/http/server.h"
#include "tests/fuzz/targets.h"

#include <QCoreApplication>
#include <QDeadlineTimer>
#include <QTcpSocket>

#include <sys/socket.h>

#include <algorithm>

// The guard reads the input alone, and then the real server reads it from a loopback socket. Qt must dispatch
// each request at the byte where the guard says that it ends, with the same target and headers.
namespace toolsluice::fuzz {

namespace {

constexpr http::Limits httpLimits{.headBytes = 2048, .uncheckedBodyBytes = 64, .bodyBytes = 1024};

/// Notes what the server makes of its input.
struct RecordingServer : http::Handler {
    void handle(const http::Request& request, const http::ReplyPtr& reply) override {
        requests.push_back(request);
        reply->finish(http::Status::Ok);
    }

    void refuse(const http::Refusal& refusal, const std::optional<http::Request>& /*head*/,
                http::Reply& /*reply*/) override {
        refusals.push_back(refusal.reason);
    }

    bool hasOutcome() const { return !requests.empty() || !refusals.empty(); }

    void awaitOutcome() const {
        const QDeadlineTimer deadline(std::chrono::seconds(30));
        while (!hasOutcome() && !deadline.hasExpired()) {
            QCoreApplication::processEvents();
        }
    }

    std::vector<http::Request> requests;
    QStringList refusals;
    http::Server server{httpLimits, *this};
    quint16 port = server.start(0).value();
};

void sendInPieces(QTcpSocket& client, QByteArrayView bytes, qsizetype step) {
    for (qsizetype at = 0; at < bytes.size(); at += step) {
        client.write(bytes.data() + at, std::min(step, bytes.size() - at));
        client.flush();
        QCoreApplication::processEvents();
    }
}

void expectSameRequest(const http::Request& parsed, const http::RequestGuard& guard) {
    const http::Request head = guard.head().value_or(http::Request());
    expect(parsed.body.size() == guard.bodyBytes(), "Qt and the guard find a body of the same size");
    expect(parsed.body.size() <= httpLimits.bodyBytes, "the body keeps to the limit");
    expect(parsed.path() == head.path(), "Qt and the guard find the same path");
    expect(std::ranges::equal(parsed.headers, head.headers,
                              [](const auto& left, const auto& right) {
                                  return http::equalsIgnoringCase(left.first, right.first) &&
                                         left.second == right.second;
                              }),
           "Qt and the guard find the same headers");
}

/// Sends the first request of `input`, and returns what can follow on the same connection.
QByteArrayView checkRequest(RecordingServer& server, QTcpSocket& client, QByteArrayView input,
                            qsizetype step) {
    server.requests.clear();
    server.refusals.clear();
    http::RequestGuard guard(httpLimits);
    const auto rest = guard.scan(input);
    if (!rest) {
        sendInPieces(client, input, step);
        server.awaitOutcome();
        expect(server.requests.empty() && server.refusals.size() == 1,
               "a refused request is never dispatched");
        return {};
    }
    if (!guard.isComplete()) {
        sendInPieces(client, input, step);
        expect(!server.hasOutcome(), "Qt waits for the rest of an unfinished request");
        return {};
    }
    const qsizetype last = input.size() - rest->size() - 1;
    const bool isPipelined = step >= input.size();
    if (isPipelined) {
        sendInPieces(client, input, step);
    } else {
        sendInPieces(client, input.first(last), step);
        expect(!server.hasOutcome(), "Qt does not end a request before the guard does");
        sendInPieces(client, input.sliced(last, 1), step);
    }
    server.awaitOutcome();
    expect(server.requests.size() == 1 && server.refusals.empty(), "Qt ends a request where the guard does");
    expectSameRequest(server.requests.front(), guard);
    return isPipelined || guard.wantsClose() ? QByteArrayView() : *rest;
}

} // namespace

void fuzzHttp(const QByteArray& input) {
    static int argumentCount = 0;
    // Never destroyed, because Qt's own statics go first at exit.
    [[maybe_unused]] static const auto* const application = new QCoreApplication(argumentCount, nullptr);
    static auto* const server = new RecordingServer;

    // Each piece costs a trip through the kernel, so an input is split in one way, which its size picks.
    for (const qsizetype step : {input.size(), 1 + input.size() % 16}) {
        QTcpSocket client;
        client.connectToHost(QHostAddress::LocalHost, server->port);
        expect(client.waitForConnected(), "the server accepts connections");
        client.setSocketOption(QAbstractSocket::LowDelayOption, 1);
        // Closing with a reset leaves no port in TIME_WAIT, so a long run does not use them all up.
        const linger reset{.l_onoff = 1, .l_linger = 0};
        setsockopt(static_cast<int>(client.socketDescriptor()), SOL_SOCKET, SO_LINGER, &reset, sizeof(reset));
        QCoreApplication::processEvents();

        for (QByteArrayView rest = input; !rest.isEmpty();) {
            rest = checkRequest(*server, client, rest, step);
        }
        client.abort();
        QCoreApplication::processEvents();
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }
}

} // namespace toolsluice::fuzz

#include "core/fronts/http/request_reader.h"
#include "tests/fuzz/targets.h"

namespace toolsluice::fuzz {

namespace {

namespace http = gateway::http;

struct HttpReading {
    bool isRefused = false;
    bool isComplete = false;
    qint64 bodyBytes = 0;
    QString path;
    http::Headers headers;
    QByteArray body;

    bool operator==(const HttpReading&) const = default;
};

HttpReading readInPieces(const QByteArray& input, qsizetype step) {
    const http::Limits limits{.headBytes = 1024, .bodyBytes = 256};
    http::RequestReader reader(limits);
    for (qsizetype at = 0; at < input.size(); at += step) {
        if (reader.feed(input.mid(at, step))) {
            return {.isRefused = true};
        }
    }
    expect(reader.bodyBytes() <= 2 * limits.bodyBytes, "the body and its framing keep to the limit");
    const http::Request head = reader.request() != nullptr ? *reader.request() : http::Request();
    expect(head.body.size() <= limits.bodyBytes, "no more of a body is kept than the limit");
    expect(!head.header("content-length") || !head.header("transfer-encoding"), "a body has one framing");
    return {false, reader.isComplete(), reader.bodyBytes(), head.path, head.headers, head.body};
}

} // namespace

void fuzzHttp(const QByteArray& input) {
    const HttpReading whole = readInPieces(input, input.size());
    for (const qsizetype step : {1, 7}) {
        expect(readInPieces(input, step) == whole, "a request reads the same however it is split");
    }
}

} // namespace toolsluice::fuzz

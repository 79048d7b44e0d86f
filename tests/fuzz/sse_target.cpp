#include "core/mcp/remote/sse_parser.h"
#include "tests/fuzz/targets.h"

#include <QByteArrayList>

namespace toolsluice::fuzz {

namespace {

/// The events, and then what a reconnection would use.
QByteArrayList parseInPieces(const QByteArray& input, qsizetype step) {
    constexpr qsizetype maxDataBytes = 64;
    mcp::SseParser parser(maxDataBytes);
    QByteArrayList seen;
    for (qsizetype at = 0; at < input.size(); at += step) {
        for (const mcp::SseEvent& event : parser.feed(input.mid(at, step))) {
            expect(event.data.isOversized || event.data.bytes.size() <= maxDataBytes,
                   "data keeps to the limit");
            seen << event.type << (event.data.isOversized ? "oversized" : event.data.bytes);
        }
    }
    const QByteArray& id = parser.lastEventId();
    expect(!id.contains('\r') && !id.contains('\n') && !id.contains('\0'), "the last id fits in a header");
    return seen << id << QByteArray::number(parser.retryDelay() ? parser.retryDelay()->count() : -1);
}

} // namespace

void fuzzSse(const QByteArray& input) {
    const QByteArrayList whole = parseInPieces(input, input.size());
    for (const qsizetype step : {1, 7}) {
        expect(parseInPieces(input, step) == whole, "a stream reads the same however it is split");
    }
}

} // namespace toolsluice::fuzz

#include "core/mcp/remote/sse_parser.h"
#include "tests/support/registry.h"

namespace toolsluice::test {

namespace {

/// Each event as "type=data", after feeding `stream` in pieces of `step` bytes.
QByteArrayList eventsIn(mcp::SseParser& parser, const QByteArray& stream, qsizetype step) {
    QByteArrayList events;
    for (qsizetype at = 0; at < stream.size(); at += step) {
        for (const mcp::SseEvent& event : parser.feed(stream.mid(at, step))) {
            events << event.type + '=' + (event.data.isOversized ? "oversized" : event.data.bytes);
        }
    }
    return events;
}

} // namespace

class SseParserTest : public QObject {
    Q_OBJECT

private slots:
    void readsEventsSplitAnywhere_data() {
        QTest::addColumn<QByteArray>("stream");
        QTest::addColumn<QByteArray>("events");
        const auto row = [](const char* name, const QByteArray& stream, const QByteArray& events) {
            QTest::newRow(name) << stream << events;
        };
        const QByteArray bom = "\xEF\xBB\xBF";
        row("LF", "data: a\n\ndata:b\n\n", "message=a|message=b");
        row("CRLF", "data: a\r\ndata: b\r\n\r\n", "message=a\nb");
        row("CR", "data: a\rdata: b\r\rdata: c\r\r", "message=a\nb|message=c");
        row("mixed endings", "data: a\n\rdata: b\r\n\n", "message=a|message=b");
        row("BOM", bom + "data: é\n\n", "message=é");
        row("only the first BOM", bom + bom + "data: a\n\ndata: b\n\n", "message=b");
        row("comments", ":\n: data: x\n\ndata: a\n: note\ndata: b\n\n", "message=a\nb");
        row("one space is dropped", "data:  a: b \n\n", "message= a: b ");
        row("a type lasts one event", "event: endpoint\ndata: /m\n\nevent: x\n\ndata: a\n\n",
            "endpoint=/m|message=a");
        row("field without a colon", "data: a\ndata\ndata: b\n\n", "message=a\n\nb");
        row("unknown fields", "Data: x\ndata : x\ndatax: x\ndata: a\n\n", "message=a");
        row("empty data", "id: 1\ndata:\n\ndata: a\n\n", "message=a");
        row("unfinished", "data: a\n\ndata: b\n", "message=a");
        row("at the cap", "data: 0123456789\n\n", "message=0123456789");
        row("over the cap", "data: 01234\ndata: 56789\n\ndata: a\n\n", "message=oversized|message=a");
    }

    void readsEventsSplitAnywhere() {
        QFETCH(QByteArray, stream);
        QFETCH(QByteArray, events);
        for (qsizetype step = 1; step <= stream.size(); ++step) {
            mcp::SseParser parser(10);
            QCOMPARE(eventsIn(parser, stream, step).join('|'), events);
        }
    }

    void keepsTheLastFinishedIdAndTheDelayAcrossConnections() {
        mcp::SseParser parser(10);
        parser.feed("id: 1\nretry: 250\n\nretry: soon\nretry: -1\n\nid: 2\ndata: cut");
        parser.restart();
        QCOMPARE(eventsIn(parser, "data: a\n\n", 1), {"message=a"});
        QCOMPARE(parser.lastEventId(), "1");
        QVERIFY(parser.retryDelay() == std::chrono::milliseconds(250));
    }

    void keepsNoIdThatCannotBeSentBack() {
        mcp::SseParser parser(10);
        parser.feed("id: 1\n\nid: a" + QByteArray(1, '\0') + "\n\n");
        QCOMPARE(parser.lastEventId(), "1");
        parser.feed("id: " + QByteArray(100'000, 'x') + "\n\n");
        QCOMPARE(parser.lastEventId(), "");
    }
};

REGISTER_TEST(SseParserTest)

} // namespace toolsluice::test

#include "sse_parser_test.moc"
